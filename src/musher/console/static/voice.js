// Push to talk, and spoken replies. The sound goes only to the console's own server.
"use strict";

const LONGEST_SPEECH = 29000;
const voice = { isHeld: false, recorder: null, spoken: new Set() };

async function startListening() {
  if (voice.isHeld) return;
  if (!navigator.mediaDevices) return tell("A browser offers its microphone only to localhost, or over HTTPS.");
  voice.isHeld = true;
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => void tell(`No microphone: ${error.message}`));
  if (!stream) return void (voice.isHeld = false);
  const release = () => stream.getTracks().forEach((track) => track.stop());
  if (!voice.isHeld || voice.recorder) return release();
  const recorder = (voice.recorder = new MediaRecorder(stream));
  const robot = view.robot;
  const limit = setTimeout(dropSpeech, LONGEST_SPEECH);
  recorder.ondataavailable = ({ data }) => {
    clearTimeout(limit);
    release();
    if (!recorder.isDropped) sendSpeech(data, robot);
  };
  recorder.start();
  byId("speak").setAttribute("aria-pressed", true);
  tell("Listening. Voice is no emergency stop.");
}

function stopListening() {
  voice.recorder?.stop();
  Object.assign(voice, { isHeld: false, recorder: null });
  byId("speak").setAttribute("aria-pressed", false);
}

// Half a sentence may be another command, so what was cut short is never sent.
function dropSpeech() {
  if (voice.recorder) {
    voice.recorder.isDropped = true;
    tell("That was NOT sent.");
  }
  stopListening();
}

async function sendSpeech(sound, robot) {
  tell("Transcribing\u2026");
  try {
    const response = await fetch(`/voice?${new URLSearchParams({ robot, after: link.sent })}`, { method: "POST", body: sound });
    tell((await response.json()).notice);
  } catch {
    tell("That was NOT sent: there is no connection.");
  }
}

function speakNewReplies(exchanges) {
  const news = exchanges.filter(({ id, reply }) => reply?.outcome && !voice.spoken.has(id));
  voice.spoken = new Set(exchanges.filter(({ reply }) => reply?.outcome).map(({ id }) => id));
  if (!news.length || !byId("aloud").checked || voice.isHeld) return;
  byId("speech").src = `/speech?${new URLSearchParams({ robot: view.robot, id: news.at(-1).id })}`;
}

const isTalkKey = (event) => event.key === " " || event.key === "Enter";
Object.assign(byId("speak"), {
  onpointerdown(event) {
    event.target.setPointerCapture(event.pointerId);
    byId("speech").pause();
    startListening();
  },
  onpointerup: stopListening,
  onpointercancel: dropSpeech,
  onkeydown: (event) => void (isTalkKey(event) && !event.repeat && startListening()),
  onkeyup: (event) => void (isTalkKey(event) && stopListening()),
  onblur: dropSpeech,
  oncontextmenu: () => false,
});
byId("speech").onerror = () => tell("The reply could not be spoken.");
fetch("/voice").then(async (response) => {
  const { hears, speaks } = await response.json();
  byId("speak").hidden = !hears;
  byId("aloud").parentElement.hidden = !speaks;
});
