// STOP, for every page beside a running robot, and the warning when it has not arrived.
"use strict";

// `robot` gives the one whose conversation is told. `tidy` drops whatever the operator had begun.
function offerStop(link, robot, tidy) {
  const button = html("button", { id: "stop", "aria-keyshortcuts": "Escape" }, "STOP ", html("kbd", {}, "Esc"));
  const [cause, seen] = [html("span"), html("button", {}, "I have dealt with it")];
  const advice = html("p", {}, cause, " A robot may still be moving: use its e-stop.");
  const warning = html("div", { id: "lost-stop", role: "alert", hidden: "" }, html("b", {}, "STOP NOT CONFIRMED"), advice, seen);
  const showWarning = () => {
    const words = link.isUp ? `No answer from ${link.unstopped.join(", ") || "the robot"}.` : "There is no connection.";
    warning.hidden = !link.hasLostStop;
    if (cause.textContent !== words) cause.textContent = words;
  };
  const stop = () => {
    link.sendStop(robot());
    cancelQuestions();
    tidy();
    showWarning();
  };
  button.onpointerdown = stop;
  button.onclick = (event) => event.detail || stop(); // from the keyboard
  document.addEventListener("keydown", (event) => event.key === "Escape" && !event.repeat && stop(), true);
  seen.onclick = () => (link.stop = null);
  document.querySelector("header").append(button);
  document.body.append(warning);
  setInterval(showWarning, 100);
}
