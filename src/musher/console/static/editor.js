// The site editor. The server checks and saves each change, and answers with the whole site.
"use strict";

const KINDS = {
  forbidden: { word: "forbidden area", least: 2, hint: "Click two opposite corners, or each corner in turn." },
  slow: { word: "slow zone", least: 2, hint: "Click two opposite corners, or each corner in turn." },
  one_way: { word: "one-way aisle", least: 3, hint: "Click where the aisle begins, where it ends, and then one of its sides." },
  places: { word: "place", least: 1, hint: "Click the place. Then, if the robot is to face one way there, click a point that it faces." },
};
const MOST_POINTS = { one_way: 3, places: 2 };
const sketch = { kind: "forbidden", points: [] };
const map = new SiteMap(byId("map"));
const mapView = new MapView(map, draw, addPoint);
const rounded = (value) => Math.round(100 * value) / 100;
const headingOf = ([[x, y], [toX, toY]]) => Math.atan2(toY - y, toX - x);
let shown = null; // the server's last answer
let drawnSite = null;

function polygon() {
  const { kind, points } = sketch;
  if (kind === "one_way" && points.length === 3) {
    const [[x, y], [endX, endY], [sideX, sideY]] = points;
    const [heading, length] = [headingOf(points), Math.hypot(endX - x, endY - y)];
    const half = Math.abs(Math.cos(heading) * (sideY - y) - Math.sin(heading) * (sideX - x));
    return placed([x, y, heading], [[0, -half], [length, -half], [length, half], [0, half]]).map((point) => point.map(rounded));
  }
  if (kind in MOST_POINTS || points.length !== 2) return points;
  const [[left, top], [right, bottom]] = points;
  return [[left, top], [right, top], [right, bottom], [left, bottom]];
}

// The keys of the sketch's entry in a site file.
function fields() {
  const { kind, points } = sketch;
  const angle = () => Math.round(1000 * headingOf(points)) / 1000;
  if (kind === "places") return { x: points[0][0], y: points[0][1], ...(points[1] && { yaw: angle() }) };
  if (kind === "one_way") return { polygon: polygon(), heading: angle() };
  return { polygon: polygon(), ...(kind === "slow" && { speed: Number(byId("speed").value) }) };
}

function addPoint(point) {
  const last = sketch.points.at(-1);
  if (last && Math.hypot(point[0] - last[0], point[1] - last[1]) < DRAG * map.unit + 0.01) return; // a double click
  if (sketch.points.length === MOST_POINTS[sketch.kind]) sketch.points = [];
  sketch.points.push(point.map(rounded));
  draw();
}

function draw() {
  if (!shown) return;
  const { site, margin, robot } = shown;
  const { kind, points } = sketch;
  const whole = [...site.bounds, ...site.edge];
  const drawn = [...site.zones.flatMap((zone) => zone.points), ...site.places.map(({ x, y }) => [x, y]), [-8, -8], [8, 8]];
  if (mapView.show(whole.length ? whole : drawn) || site !== drawnSite) map.site((drawnSite = site));
  // A stroke with round corners covers just the ground within half its width of the outline.
  const guarded = site.zones.filter((zone) => !["slow", "one_way"].includes(zone.kind));
  if (kind === "forbidden" && points.length > 1) guarded.push({ points: polygon() });
  map.layer("margins", ...guarded.map((zone) => fill(outlineOf(zone), { "stroke-width": 2 * margin }, [])));
  map.layer("sketch", svg("polygon", { points: trace(polygon()) }), ...points.map(([x, y]) => svg("circle", { cx: x, cy: -y, r: 4 * map.unit })));
  const isPlaced = kind === "places" && points.length;
  map.robots(isPlaced ? [{ ...robot, name: "", pose: [...points[0], points[1] ? headingOf(points) : 0] }] : []);
  byId("save").disabled = points.length < KINDS[kind].least;
}

function chooseKind(kind) {
  Object.assign(sketch, { kind, points: [] });
  for (const button of byId("tools").children) button.setAttribute("aria-pressed", button.value === kind);
  byId("hint").textContent = KINDS[kind].hint;
  byId("speed-field").hidden = kind !== "slow";
  draw();
}

function itemRow({ kind, index, name }) {
  const remove = html("button", { "aria-label": `Remove ${name}` }, "Remove");
  const { version } = shown; // the index is only good for the file as it is now
  remove.onclick = async () => (await confirmed(`Remove the ${KINDS[kind].word} "${name}" from the site?`, "Remove it")) && exchange({ remove: kind, index, confirmed: true, version });
  return html("li", {}, html("span", {}, `${name} `, html("small", {}, KINDS[kind].word)), remove);
}

// Returns whether the server took it.
async function exchange(change) {
  let answer;
  try {
    answer = await (await fetch("/site", change && { method: "POST", body: JSON.stringify(change) })).json();
  } catch {
    answer = { refusal: "there is no connection" };
  }
  byId("notice").textContent = answer.refusal ? `${change ? "NOT saved" : "The site cannot be shown"}: ${answer.refusal}` : answer.notice;
  byId("notice").classList.toggle("saved", !answer.refusal);
  if (answer.refusal) return false;
  if (!shown && answer.live) offerStop(new Link(() => ({ frame: null }), () => {}, () => {}), () => null, () => {});
  shown = answer;
  byId("file").textContent = shown.file;
  byId("margin").textContent = `The robot's body keeps ${shown.margin.toFixed(2)} m from forbidden areas and walls, as the shading shows, and more when its pose is unsure. It is ${shown.robot.width} m wide.`;
  byId("items").replaceChildren(...shown.items.map(itemRow));
  draw();
  return true;
}

byId("tools").onclick = ({ target }) => target.value && chooseKind(target.value);
byId("undo").onclick = () => draw(sketch.points.pop());
byId("map").addEventListener("pointermove", (event) => (byId("where").textContent = mapView.pointOf(event).map((value) => value.toFixed(2)).join(", ")));
byId("form").onsubmit = async (event) => {
  event.preventDefault();
  byId("form").inert = true; // or a double click would save it twice
  const isSaved = await exchange({ add: sketch.kind, name: byId("name").value, fields: fields(), version: shown.version });
  byId("form").inert = false;
  if (!isSaved) return;
  byId("name").value = "";
  chooseKind(sketch.kind);
};
window.onresize = draw;
if (location.search) history.replaceState(null, "", location.pathname); // the token is in a cookie now
chooseKind("forbidden");
exchange();
