// Joins the console's parts: which robot and which moment are shown, and the controls.
"use strict";

const LIVE_WINDOW = 60; // seconds of a live timeline, until it is zoomed
const UNHEARD = { activity: "no data", detail: "there is no connection", approach: "Unknown: keep clear" };
const state = {}; // the sections of the latest frame
const view = { robot: null, moment: null, isPlaying: false, askedAt: 0 };
const slider = byId("time");
const tell = (text) => (byId("notice").textContent = text);
const link = new Link(nextFrame, showFrame, tell);
const send = (command) => link.send({ ...command, robot: view.robot });
const map = new ConsoleMap(state, sendGoal, choose, tell);
const timeline = new Timeline(byId("timeline"), showMoment);
const chosenCard = () => state.fleet?.find(({ name }) => name === view.robot);
const chosenName = () => view.robot || "the robot";

function nextFrame() {
  const elapsed = Math.min(performance.now() - view.askedAt, 1000) / 1000;
  view.askedAt = performance.now();
  if (view.isPlaying) view.moment = (view.moment ?? state.clock.now) + elapsed * Number(byId("speed").value);
  if (view.isPlaying && view.moment >= state.clock.end) play(false);
  return { frame: view.moment, robot: view.robot };
}

function showFrame(frame) {
  if (!state.clock && frame.clock.live) {
    timeline.length = LIVE_WINDOW;
    offerStop(link, () => view.robot, dropWhatWasBegun);
  }
  Object.assign(state, frame);
  const { live, robot, now, start, end, told } = state.clock;
  view.robot ??= robot;
  showLink();
  byId("clock").textContent = state.scene ? `${told}   ${state.scene.robot.speed.toFixed(2)} m/s` : "";
  byId("whose").textContent = robot && ` with ${robot}`;
  byId("resume").hidden = !chosenCard().can_resume;
  byId("hold").hidden = ["stopped", "paused"].includes(chosenCard().activity);
  byId("now").hidden = !live || view.moment === null;
  showFleet(state.fleet, view.robot, choose);
  if (frame.notes) byId("notes").replaceChildren(...frame.notes.map((note) => html("p", {}, note)));
  if (frame.talk) showTalk(frame.talk, robot);
  if (frame.talk) speakNewReplies(frame.talk);
  if (frame.pictures) showMissionPictures(frame.pictures, robot);
  if (frame.mind) showMind(frame.mind, (command) => link.send({ ...command, robot: state.clock.robot }));
  if (frame.health) showHealth(frame.health);
  if (frame.incidents) showIncidents(frame.incidents, goTo);
  if (frame.spans) timeline.hold(frame.spans);
  const moment = view.moment ?? now;
  showExplanation(state.explanation, (state.incidents ?? []).filter((each) => each.robot === robot && each.gravity !== "notice" && isAt(each, moment)));
  Object.assign(slider, { min: start.toFixed(1), max: end.toFixed(1), value: moment });
  timeline.show(start, end, moment);
  map.draw();
}

function showLink() {
  const kind = !link.isUp ? "offline" : state.clock.live ? "live" : "recording";
  const words = { offline: "NO CONNECTION: this is not live", live: "Live", recording: "Recording" }[kind];
  document.body.className = `console ${kind}${state.clock?.live === false ? " recording" : ""}`;
  if (byId("link").textContent !== words) byId("link").textContent = words;
  if (kind === "offline" && state.fleet) showFleet(state.fleet.map(({ name }) => ({ name, ...UNHEARD })), view.robot, choose);
}

// What was marked or asked about for one robot is never sent to another.
function choose(robot) {
  if (robot === view.robot) return;
  view.robot = robot;
  map.locating(false);
  cancelQuestions();
}

function showMoment(seconds) {
  view.moment = seconds;
}

function goTo({ robot, start }) {
  choose(robot);
  play(false);
  showMoment(start);
}

function play(isPlaying) {
  view.isPlaying = isPlaying;
  if (isPlaying && view.moment >= state.clock.end) view.moment = state.clock.start;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
}

// A new goal lifts a stop or a pause, and someone may be standing by the robot.
async function sendGoal(command) {
  const { activity } = chosenCard();
  const isHeld = "goto" in command && ["stopped", "paused"].includes(activity);
  if (!isHeld || (await confirmed(`This restarts ${chosenName()}, which is ${activity}. Is everyone clear of it?`, "Restart"))) send(command);
}

function dropWhatWasBegun() {
  dropSpeech();
  map.mark(null);
  byId("words").value = ""; // or a stray Enter would send what was half typed
}

byId("hold").onclick = () => send({ say: "pause" });
byId("resume").onclick = async () => (await confirmed(`Let ${chosenName()} go on? Is everyone clear of it?`, "Go on")) && send({ say: "resume" });
byId("form").onsubmit = (event) => {
  event.preventDefault();
  if (byId("words").value.trim() && send({ say: byId("words").value })) byId("words").value = "";
};
byId("play").onclick = () => play(!view.isPlaying);
byId("now").onclick = () => showMoment(null);
slider.oninput = () => showMoment(Number(slider.value));
setInterval(showLink, 100);
if (location.search) history.replaceState(null, "", "/"); // the token is in a cookie now
