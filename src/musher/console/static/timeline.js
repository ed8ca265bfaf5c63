// The timeline of the console and of the report. It zooms and pans, and holds every span.
"use strict";

const [TITLES, ROW] = [84, 19]; // pixels
const isOfLayer = (span) => span.kind === "layer" || span.kind === "proposal";
const shortened = (words, most) => (words.length > most ? `${words.slice(0, most - 1)}…` : words);
const describe = (span) => [span.subject, span.what, span.why].filter(Boolean).join(": ");
const LANES = {
  "close calls": ["near_miss", "entry", "collision", "breach", "timeout"],
  commands: ["command"],
  halts: ["halt", "estop"],
  intentions: ["intention"],
  layers: [],
  gates: ["gate"],
  guard: ["guard"],
  "not guarded": ["unguarded"],
  stops: ["stop"],
  sensors: ["sensor_gap", "fault", "pose_jump", "cross_check"],
};

// Pairs of a title and its spans. Kinds differ in place, and not only in colour.
function lanesFor(spans, always) {
  const ofLayers = spans.filter(isOfLayer).sort((a, b) => (b.kind === "proposal") - (a.kind === "proposal"));
  const layers = [...new Set(ofLayers.map((span) => span.subject))].sort().map((layer) => [layer, ofLayers.filter((span) => span.subject === layer)]);
  const lanes = Object.entries(LANES).flatMap(([title, kinds]) => (kinds.length ? [[title, spans.filter((span) => kinds.includes(span.kind))]] : layers));
  return lanes.filter(([title, held]) => held.length || always.includes(title));
}

class Timeline {
  // `pick` is called with the moment of a click. The lanes in `always` are shown even when empty.
  constructor(root, pick, always = ["commands", "intentions", "gates", "guard"]) {
    Object.assign(this, { root, always, lanes: [], start: 0, end: 1, now: 0, from: 0, length: Infinity, drawn: "" });
    this.cursor = svg("line", { class: "cursor", y1: 0, y2: "100%" });
    const pan = (across) => this.look(this.from - (across / this.width) * this.shownLength, this.length);
    onDragOrClick(root, pan, (event) => pick(this.timeAt(event)));
    root.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    byId("time-in").onclick = () => this.zoom(0.25, this.now);
    byId("time-out").onclick = () => this.zoom(4, this.now);
  }

  get width() {
    return this.root.getBoundingClientRect().width - TITLES - 16;
  }

  get shownLength() {
    return Math.min(this.length, this.end - this.start) || 1;
  }

  timeAt(event) {
    const time = this.from + ((event.clientX - this.root.getBoundingClientRect().left - TITLES) / this.width) * this.shownLength;
    return Math.min(Math.max(time, this.start), this.end);
  }

  onWheel(event) {
    if (!event.ctrlKey) return; // a pinch counts as Ctrl; the plain wheel scrolls
    event.preventDefault();
    this.zoom(event.deltaY > 0 ? 1.25 : 0.8, this.timeAt(event));
  }

  zoom(factor, about) {
    const length = Math.max(this.shownLength * factor, 1);
    this.look(about - ((about - this.from) * length) / this.shownLength, length < this.end - this.start ? length : Infinity);
  }

  look(from, length) {
    this.length = length;
    this.from = Math.max(Math.min(from, this.end - this.shownLength), this.start);
    this.draw();
  }

  hold(spans) {
    this.lanes = lanesFor(spans, this.always);
    this.drawn = "";
  }

  // The view follows the cursor when that leaves it, but a person may look elsewhere while it stands.
  show(start, end, now) {
    const wasInView = this.from <= this.now && this.now <= this.from + this.shownLength + 0.01;
    const hasJumped = Math.abs(now - this.now) > 1;
    Object.assign(this, { start, end, now });
    const isInView = this.from <= now && now <= this.from + this.shownLength;
    this.look(!isInView && (wasInView || hasJumped) ? now - this.shownLength / 2 : this.from, this.length);
  }

  draw() {
    const { from, shownLength, width } = this;
    const at = (time) => TITLES + Math.min(Math.max((time - from) / shownLength, 0), 1) * width;
    const wanted = [from, shownLength, width].join();
    if (wanted !== this.drawn) {
      this.drawn = wanted;
      this.root.setAttribute("height", this.lanes.length * ROW + 20);
      this.root.replaceChildren(...this.ticks(at), ...this.lanes.map((lane, index) => this.lane(...lane, index * ROW + 18, at)), this.cursor);
    }
    fill(this.cursor, { x1: at(this.now), x2: at(this.now) }, []);
  }

  lane(title, spans, y, at) {
    const height = ROW - 3;
    const lane = svg("g", {}, svg("rect", { class: "lane", x: TITLES, y, width: Math.max(this.width, 0), height }), svg("text", { x: TITLES - 8, y: y + 12, class: "lane-title" }, title));
    const painted = new Set(); // spans that fall on the same pixels are drawn once, until a zoom parts them
    for (const span of spans) {
      const end = span.end ?? this.end;
      if (end < this.from || span.start > this.from + this.shownLength) continue;
      const [x, length] = [at(span.start), Math.max(at(end) - at(span.start) - 1, 2)];
      const pixels = [span.kind, Math.round(x / 2), Math.round(length / 2)].join();
      if (painted.has(pixels)) continue;
      painted.add(pixels);
      lane.append(svg("rect", { class: `span ${span.kind}`, x, y, width: length, height, rx: 3 }, svg("title", {}, describe(span))));
      const words = isOfLayer(span) || span.kind === "gate" ? span.what : span.subject;
      if (length > 40) lane.append(svg("text", { x: x + 5, y: y + 12, class: `on ${span.kind}` }, shortened(words, Math.floor((length - 8) / 6.6))));
    }
    return lane;
  }

  ticks(at) {
    const step = [0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600].find((seconds) => (seconds / this.shownLength) * this.width > 70) ?? 7200;
    const ticks = [];
    for (let time = Math.ceil(this.from / step) * step; time <= this.from + this.shownLength; time += step) {
      ticks.push(svg("text", { x: at(time), y: 12, class: "tick" }, `${time} s`));
    }
    return ticks;
  }
}
