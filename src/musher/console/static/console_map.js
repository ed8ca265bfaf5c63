// The console's map. A click only marks a point: the button that then appears sends the robot.
"use strict";

class ConsoleMap {
  constructor(state, send, choose, tell) {
    Object.assign(this, { state, send, choose, tell, target: null, isLocating: false, located: null, drawnSite: null });
    this.map = new SiteMap(byId("map"));
    this.view = new MapView(this.map, () => this.draw(), (point, hit) => this.pick(point, hit));
    byId("map").addEventListener("pointermove", (event) => this.located && this.map.line("heading", [this.located, this.view.pointOf(event)]));
    byId("map").onkeydown = (event) => this.onKey(event);
    byId("locate").onclick = () => this.locating(!this.isLocating);
    byId("go").onclick = () => this.go();
  }

  // A small site is shown whole, and so is any while no pose is known. Otherwise the view keeps to the robots.
  get framed() {
    const { site, fleet } = this.state;
    const whole = site.bounds.length ? site.bounds : site.edge;
    const poses = fleet.filter(({ body }) => body).map(({ body }) => body.pose);
    if (whole.length && (extent(whole) < 50 || !poses.length)) return whole;
    return (poses.length ? poses : [[0, 0]]).flatMap(([x, y]) => [-8, 8].map((by) => [x, y].map((value) => Math.round(value / 4) * 4 + by)));
  }

  draw() {
    const { map, state: { site, scene, driven, fleet, truth, clock } } = this;
    if (!site) return;
    if (this.view.show(this.framed) || site !== this.drawnSite) map.site((this.drawnSite = site));
    map.truth(truth ?? { obstacles: [], traffic: [] }, clock.now);
    const { envelope = [], planned = [], scan = [], movers = [], robot } = scene ?? {};
    map.layer("envelope", svg("polygon", { points: trace(envelope) }));
    map.line("planned", planned);
    map.line("driven", robot ? [...driven, robot.pose] : []);
    map.layer("scan", svg("path", { d: scan.map(([x, y]) => `M${x} ${-y}h0`).join("") }));
    map.boxes("movers", movers);
    map.layer("traffic", ...movers.map(({ pose, ahead }) => svg("polyline", { points: trace([pose, ahead]) })));
    map.robots(fleet.filter(({ body }) => body).map(({ name, body }) => ({ ...body, name, isChosen: name === clock.robot })));
    map.layer("pointer", ...(this.target ? [svg("circle", { cx: this.target[0], cy: -this.target[1], r: 9 * map.unit })] : []));
  }

  pick(point, hit) {
    const name = hit?.closest(".robot.other")?.dataset.name;
    if (this.isLocating) this.locateBy(point);
    else if (name) this.choose(name);
    else if (this.state.clock?.live) this.mark(point);
  }

  mark(point) {
    this.target = point?.map((value) => Math.round(10 * value) / 10);
    byId("go").hidden = !point || this.isLocating;
    if (point) byId("go").textContent = `Send ${this.state.clock.robot || "the robot"} to ${this.target.join(", ")}`;
    this.draw();
  }

  go() {
    const { target } = this;
    this.mark(null);
    this.send({ goto: target });
  }

  onKey(event) {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    const from = this.target ?? this.state.scene?.robot.pose.slice(0, 2) ?? this.map.centre;
    if (step && this.state.clock?.live) this.mark(from.map((value, axis) => Math.round(2 * value + step[axis]) / 2));
    else if (event.key === "Enter" && this.target && this.isLocating) this.locateBy(this.target);
    else if (event.key === "Enter" && this.target) byId("go").focus();
    else if (event.key === "+" || event.key === "-") this.view.zoom(event.key === "+" ? 0.5 : 2);
    else return;
    event.preventDefault();
  }

  locating(isOn) {
    Object.assign(this, { isLocating: isOn, located: null });
    byId("locate").setAttribute("aria-pressed", isOn);
    this.tell(isOn ? "Click where the robot is, and then a point that it faces." : "");
    this.map.line("heading", []);
    this.mark(null);
  }

  locateBy(point) {
    if (!this.located) return void (this.located = point);
    const [x, y] = this.located;
    if (Math.hypot(point[0] - x, point[1] - y) < 5 * this.map.unit) return; // a double click gives no heading
    this.locating(false);
    this.send({ locate: [x, y, Math.atan2(point[1] - y, point[0] - x)] });
  }
}
