// Draws the map, for the console, the editor and the report. All text goes in as text, never as markup.
"use strict";

const SVG = "http://www.w3.org/2000/svg";

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

const byId = (id) => document.getElementById(id);
const svg = (tag, attributes = {}, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

// Points are [x, y] in metres with y to the north, and SVG's y runs down.
const trace = (points) => points.map(([x, y]) => `${x},${-y}`).join(" ");

// Points that are given in a body's own frame, as they lie on the map.
function placed([x, y, yaw], points) {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return points.map(([ahead, left]) => [x + cos * ahead - sin * left, y + sin * ahead + cos * left]);
}

function corners(pose, length, width) {
  return placed(pose, [[1, 1], [-1, 1], [-1, -1], [1, -1]].map(([along, across]) => [(along * length) / 2, (across * width) / 2]));
}

// The longer side of the box round some points.
const extent = (points) => Math.max(...[0, 1].map((axis) => Math.max(...points.map((at) => at[axis])) - Math.min(...points.map((at) => at[axis]))));

const outlineOf = ({ points, radius }) =>
  radius ? svg("circle", { cx: points[0][0], cy: -points[0][1], r: radius }) : svg("polygon", { points: trace(points) });

// The last pose of a track at that time. Its rows are the time, x, y and yaw.
const poseAt = (track, now) => (track.findLast(([time]) => time <= now) ?? track[0])?.slice(1);

class SiteMap {
  constructor(root) {
    this.root = root;
    this.layers = new Map();
    this.centre = [0, 0];
    this.unit = 0.02; // metres for each pixel
    const hatch = svg("pattern", { id: "hatch", patternUnits: "userSpaceOnUse", width: 0.2, height: 0.2, patternTransform: "rotate(45)" });
    hatch.append(svg("rect", { width: 0.2, height: 0.2, class: "zone-ground" }), svg("rect", { width: 0.05, height: 0.2, class: "zone-stripe" }));
    root.append(svg("defs", {}, hatch));
  }

  layer(name, ...children) {
    if (!this.layers.has(name)) this.layers.set(name, this.root.appendChild(svg("g", { class: name })));
    this.layers.get(name).replaceChildren(...children);
  }

  frame(points) {
    const [low, high] = [[Infinity, Infinity], [-Infinity, -Infinity]];
    for (const point of points) {
      for (const axis of [0, 1]) [low[axis], high[axis]] = [Math.min(low[axis], point[axis] - 1.5), Math.max(high[axis], point[axis] + 1.5)];
    }
    const { width, height } = this.root.getBoundingClientRect();
    this.look([(low[0] + high[0]) / 2, (low[1] + high[1]) / 2], Math.max((high[0] - low[0]) / width, (high[1] - low[1]) / height));
  }

  look(centre, unit) {
    Object.assign(this, { centre, unit });
    const { width, height } = this.root.getBoundingClientRect();
    const [across, up] = [width * unit, height * unit];
    const [left, top] = [centre[0] - across / 2, centre[1] + up / 2];
    this.root.setAttribute("viewBox", `${left} ${-top} ${across} ${up}`);
    this.grid(left, top - up, left + across, top);
  }

  grid(left, bottom, right, top) {
    const step = [1, 2, 5, 10, 20, 50, 100, 500, 1000].find((metres) => metres / this.unit > 44) ?? 10000;
    const lines = [];
    for (let x = Math.ceil(left / step) * step; x < right; x += step) {
      lines.push(svg("polyline", { points: trace([[x, bottom], [x, top]]) }), this.label(`${x}`, x, bottom + 5 * this.unit, "tick"));
    }
    for (let y = Math.ceil(bottom / step) * step; y < top; y += step) {
      lines.push(svg("polyline", { points: trace([[left, y], [right, y]]) }), this.label(`${y}`, left + 12 * this.unit, y + 3 * this.unit, "tick"));
    }
    this.layer("grid", ...lines);
  }

  label(text, x, y, kind = "name") {
    return svg("text", { class: kind, transform: `translate(${x} ${-y}) scale(${this.unit})` }, text);
  }

  site({ bounds, zones, walls, unknown, edge, places }) {
    const cells = (areas, kind) => areas.map((area) => svg("polygon", { class: kind, points: trace(area.points) }));
    const shapes = [...cells(unknown, "unknown"), ...cells(walls, "wall")];
    if (edge.length) shapes.push(svg("polygon", { class: "bounds", points: trace(edge) }));
    if (bounds.length) shapes.push(svg("polygon", { class: "bounds", points: trace(bounds) }));
    for (const { name, points, radius, kind, label, arrow } of zones) {
      const top = points.reduce((highest, [, y]) => Math.max(highest, y), -Infinity) + radius;
      shapes.push(fill(outlineOf({ points, radius }), { class: `zone ${kind}` }, [svg("title", {}, name)]));
      if (arrow.length) shapes.push(svg("polyline", { class: "arrow", points: trace(arrow) }));
      if (label) shapes.push(this.label(label, points.reduce((sum, [x]) => sum + x, 0) / points.length, top + 6 * this.unit, `name of-zone ${kind}`));
    }
    for (const { name, x, y } of places) {
      shapes.push(svg("circle", { class: "place", cx: x, cy: -y, r: 4 * this.unit }), this.label(name, x, y - 0.4 - 12 * this.unit));
    }
    this.layer("site", ...shapes);
  }

  line(name, points) {
    this.layer(name, svg("polyline", { points: trace(points) }));
  }

  boxes(name, boxes) {
    this.layer(name, ...boxes.map(({ pose, length, width }) => svg("polygon", { points: trace(corners(pose, length, width)) })));
  }

  // Each has a name, a pose, its outline and width, and may be the chosen one.
  robots(robots) {
    const drawn = ({ name, pose, outline, width, isChosen }) => {
      const front = Math.max(...outline.map(([ahead]) => ahead));
      const side = Math.min(0.3 * width, 0.6 * front);
      const nose = [[0.2 * front, side], [0.8 * front, 0], [0.2 * front, -side]];
      const parts = [svg("polygon", { points: trace(placed(pose, outline)) }), svg("polygon", { class: "nose", points: trace(placed(pose, nose)) })];
      if (name) parts.push(this.label(name, pose[0], pose[1] + front + 8 * this.unit, "name of-robot"));
      return svg("g", { class: isChosen === false ? "robot other" : "robot", "data-name": name }, ...parts);
    };
    this.layer("robots", ...robots.map(drawn));
  }

  // What a simulation really held, whether or not the robot saw it.
  truth({ obstacles, traffic }, now) {
    this.boxes("obstacles", obstacles.filter(({ from, until }) => from <= now && now < until));
    const present = traffic.filter(({ from = -Infinity, until = Infinity }) => from <= now && now < until);
    const cars = present.map((car) => ({ ...car, pose: poseAt(car.track, now) }));
    this.boxes("cars", cars);
    this.layer("car-names", ...cars.map(({ name, pose, width }) => this.label(name, pose[0], pose[1] + width / 2 + 8 * this.unit)));
  }
}
