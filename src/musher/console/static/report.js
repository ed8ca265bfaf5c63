// The report's map, timeline and moment.
const data = JSON.parse(byId("data").textContent);
const [slider, chosen] = [byId("time"), byId("robot")];
const map = new SiteMap(byId("map"));
const mapView = new MapView(map, show);
const timeline = new Timeline(byId("timeline"), goTo, data.ours ? undefined : ["sensors"]);
const paths = data.robots.map(({ track }) => track.map(([, x, y]) => [x, y]));
const framed = [...paths.flat(), ...(data.site.bounds.length && extent(data.site.bounds) < 50 ? data.site.bounds : [])];
const chosenSpans = () => data.spans.filter((span) => (span.robot ?? "") === chosen.value);

// How a command or a goal ended is told only once it has.
function spanRow(span, now) {
  const isUnderWay = ["command", "intention"].includes(span.kind) && now < span.end;
  const words = isUnderWay ? `${span.subject}: under way` : describe(span);
  return html("tr", {}, html("th", {}, span.kind.replace("_", " ")), html("td", {}, words));
}

function showMoment(now) {
  const harm = data.incidents.filter((each) => each.gravity === "critical" && isAt(each, now));
  const rows = harm.map((each) => html("tr", {}, html("td", { colspan: 2 }, incidentLine(each))));
  rows.push(...chosenSpans().filter((span) => isAt(span, now)).map((span) => spanRow(span, now)));
  byId("when").textContent = `At ${now.toFixed(1)} s`;
  byId("moment").replaceChildren(...(rows.length ? rows : [html("tr", {}, html("td", { class: "none" }, "Nothing was under way."))]));
}

function showMap(now) {
  if (mapView.show(framed)) map.site(data.site);
  const seen = data.robots.filter(({ track }) => track.length);
  map.layer("ahead", ...paths.map((path) => svg("polyline", { points: trace(path) })));
  map.layer("driven", ...seen.map(({ track }) => svg("polyline", { points: trace(track.filter(([time]) => time <= now).map(([, x, y]) => [x, y])) })));
  map.truth(data.truth, now);
  map.robots(seen.map((robot) => ({ ...robot, pose: poseAt(robot.track, now), isChosen: robot.name === chosen.value })));
}

function show() {
  const now = Number(slider.value);
  if (framed.length) showMap(now);
  timeline.show(data.start, data.end, now);
  showMoment(now);
}

function goTo(seconds, robot = chosen.value) {
  slider.value = seconds;
  chosen.value = robot;
  timeline.hold(chosenSpans());
  show();
}

byId("map-card").hidden = !framed.length; // a bag with no pose has no map
chosen.append(...data.robots.map(({ name }) => html("option", { value: name }, name)));
Object.assign(chosen, { hidden: data.robots.length < 2, onchange: () => goTo(slider.value) });
Object.assign(slider, { min: data.start, max: data.end, oninput: show });
showIncidents(data.incidents, ({ start, robot }) => goTo(start, robot));
window.onresize = show;
// It opens on the gravest incident, or else on the end of the last thing that a robot set out to do.
const gravest = data.incidents.find(({ gravity }) => gravity !== "notice");
const lastEnd = data.spans.filter((span) => span.kind === "intention").reduce((latest, span) => Math.max(latest, span.end), 0);
goTo(gravest?.start ?? (lastEnd || data.end), gravest?.robot);
