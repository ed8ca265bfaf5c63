// The console's connection, map and controls. It asks for each frame when it has drawn the last, so it never lags.
"use strict";

const PERIOD = 100;
const PATIENCE = 1500;
const map = new SiteMap(byId("map"));
const slider = byId("time");
const state = { site: null, scene: null, driven: [], spans: [], clock: null };
const view = { zoom: 1, framed: "", pointer: null, locating: false, located: null, playing: false, moment: null, heardAt: 0, advancedAt: 0, askedAt: 0, sent: 0 };
let socket;

function send(message) {
  if ("stop" in message) dropSpeech();
  // On a stalled connection a command would wait, and be carried out when nobody expects it. A stop may be late.
  const isStalled = performance.now() - view.heardAt > PATIENCE && !("frame" in message || "stop" in message);
  const isOpen = socket.readyState === WebSocket.OPEN && !isStalled;
  if (isOpen) socket.send(JSON.stringify({ ...message, after: view.sent }));
  if (!("frame" in message)) byId("notice").textContent = isOpen ? "" : "That was NOT sent: there is no connection.";
  return isOpen;
}

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = askForFrame;
  socket.onclose = () => {
    showLink("offline");
    setTimeout(connect, 1000);
  };
  socket.onmessage = ({ data }) => {
    const { frame, sent, explanation, notice } = JSON.parse(data);
    if (explanation) showExplanation(explanation);
    if (notice) byId("notice").textContent = notice;
    if (!frame) return;
    view.sent = sent;
    setTimeout(askForFrame, PERIOD);
    showFrame(frame);
  };
}

function askForFrame() {
  const elapsed = Math.min(performance.now() - view.askedAt, 1000) / 1000;
  view.askedAt = performance.now();
  if (view.playing) view.moment = (view.moment ?? state.clock.now) + elapsed * Number(byId("speed").value);
  if (view.playing && view.moment >= state.clock.end) play(false);
  send({ frame: view.moment });
}

function showLink(kind) {
  const words = { offline: "NO CONNECTION: this is not live", stalled: "NO DATA from the robot", unlocated: "NO POSE yet: use Set pose", live: "● Live", recording: "Recording" };
  document.body.className = `console ${kind}`;
  if (byId("link").textContent !== words[kind]) byId("link").textContent = words[kind];
}

function linkKind() {
  if (!state.clock.live) return "recording";
  if (state.scene) return view.heardAt - view.advancedAt < PATIENCE ? "live" : "stalled";
  const failed = state.health.items.filter(({ ok }) => !ok).map(({ name }) => name);
  return failed.join() === "pose" ? "unlocated" : "stalled";
}

function showFrame(frame) {
  view.heardAt = performance.now();
  if (frame.clock.now !== state.clock?.now) view.advancedAt = view.heardAt;
  Object.assign(state, frame);
  const { live, now, start, end, told } = state.clock;
  showLink(linkKind());
  byId("clock").textContent = state.scene ? `${told}   ${state.scene.robot.speed.toFixed(2)} m/s` : "";
  if (frame.talk) showTalk(frame.talk);
  if (frame.talk) speakNewReplies(frame.talk);
  if (frame.pictures) showMissionPictures(frame.pictures);
  if (frame.mind) showMind(frame.mind, send);
  if (frame.health) showHealth(frame.health);
  Object.assign(slider, { min: start.toFixed(1), max: (live ? now : end).toFixed(1), value: view.moment ?? now });
  drawTimeline(byId("timeline"), state.spans, start, end, view.moment ?? now);
  showMap("site" in frame);
}

function showMap(isNewSite) {
  const { site, scene } = state;
  const at = scene?.robot.pose ?? [0, 0];
  const around = (reach) => [-reach, reach].map((by) => at.slice(0, 2).map((value) => Math.round(value / (reach / 2)) * (reach / 2) + by));
  const isSmall = site.bounds.length && extent(site.bounds) < 50;
  const showsAll = isSmall || (site.bounds.length && !scene); // with no pose, the robot may be anywhere
  const points = showsAll && view.zoom === 1 ? site.bounds : around(8 * view.zoom);
  const framed = JSON.stringify([points, byId("map").getBoundingClientRect()]);
  if (isNewSite || framed !== view.framed) {
    view.framed = framed;
    map.frame(points);
    map.site(site);
  }
  if (!scene) return;
  map.layer("envelope", svg("polygon", { points: trace(scene.envelope) }));
  map.line("planned", scene.planned);
  map.line("driven", [...state.driven, at]);
  map.layer("scan", svg("path", { d: scene.scan.map(([x, y]) => `M${x} ${-y}h0`).join("") }));
  map.boxes("movers", scene.movers);
  map.layer("traffic", ...scene.movers.map(({ pose, ahead }) => svg("polyline", { points: trace([pose, ahead]) })));
  map.robot(at, scene.robot);
  map.layer("pointer", ...(view.pointer ? [svg("circle", { cx: view.pointer[0], cy: -view.pointer[1], r: 9 * map.unit })] : []));
}

function play(isPlaying) {
  view.playing = isPlaying;
  if (isPlaying && view.moment >= state.clock.end) view.moment = state.clock.start;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
}

function explainMoment(seconds) {
  view.moment = seconds;
  send({ explain: seconds });
}

const zoom = (factor) => (view.zoom = Math.min(Math.max(view.zoom * factor, 1 / 4), 64));

function onTheMap(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("map").getScreenCTM().inverse());
  return [x, -y];
}

function locating(isOn) {
  Object.assign(view, { locating: isOn, located: null });
  byId("locate").setAttribute("aria-pressed", isOn);
  byId("map-card").classList.toggle("locating", isOn);
  byId("notice").textContent = isOn ? "Click where the robot is, and then a point that it faces." : "";
  map.line("heading", []);
}

// While the pose is being set, no click sends the robot anywhere.
function locateBy(point) {
  if (!view.located) return void (view.located = point);
  const [x, y] = view.located;
  if (Math.hypot(point[0] - x, point[1] - y) < 5 * map.unit) return; // a double click gives no heading
  locating(false);
  send({ locate: [x, y, Math.atan2(point[1] - y, point[0] - x)] });
}

byId("locate").onclick = () => locating(!view.locating);
byId("map").onpointermove = (event) => view.located && map.line("heading", [view.located, onTheMap(event)]);
byId("map").onclick = (event) => {
  if (view.locating) locateBy(onTheMap(event));
  else if (state.clock?.live && event.detail < 2) send({ goto: (view.pointer = onTheMap(event)) });
};
byId("map").onkeydown = (event) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
  if (step && state.scene) view.pointer = (view.pointer ?? state.scene.robot.pose.slice(0, 2)).map((value, axis) => Math.round(2 * value + step[axis]) / 2);
  else if (event.key === "Enter" && view.pointer && view.locating) locateBy(view.pointer);
  else if (event.key === "Enter" && view.pointer) send({ goto: view.pointer });
  else if (event.key === "+" || event.key === "-") zoom(event.key === "+" ? 0.5 : 2);
  else return;
  event.preventDefault();
};
byId("zoom-in").onclick = () => zoom(0.5);
byId("zoom-out").onclick = () => zoom(2);
byId("stop").onclick = () => send({ stop: true });
document.addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && send({ stop: true }), true);
byId("form").onsubmit = (event) => {
  event.preventDefault();
  if (byId("words").value.trim() && send({ say: byId("words").value })) byId("words").value = "";
};
byId("play").onclick = () => play(!view.playing);
slider.oninput = () => (view.moment = Number(slider.value));
slider.onchange = () => explainMoment(Number(slider.value));
// Not a click: the bars are drawn anew between the press and the release.
byId("timeline").onpointerdown = (event) => explainMoment(Math.min(byId("timeline").timeAt(event), Number(slider.max)));
setInterval(() => performance.now() - view.heardAt > PATIENCE && showLink("offline"), 250);
if (location.search) history.replaceState(null, "", "/"); // the token is in a cookie now
connect();
