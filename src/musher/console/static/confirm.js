// Asks before an act that must be meant.
"use strict";

// The focus is on Cancel, so a stray Enter does nothing.
function confirmed(question, action) {
  const buttons = [html("button", { value: "", autofocus: "" }, "Cancel"), html("button", { value: "yes" }, action)];
  const dialog = document.body.appendChild(html("dialog", {}, question, html("form", { method: "dialog" }, ...buttons)));
  dialog.show(); // not modal, or STOP could not be pressed
  for (const other of document.querySelectorAll("dialog")) if (other !== dialog) other.close();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

const cancelQuestions = () => document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
