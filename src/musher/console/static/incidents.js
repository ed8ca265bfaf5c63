// The list of what went wrong, for the console and for the report.
"use strict";

const NEAR = 0.25; // seconds, so that a moment finds what took no time

const isAt = ({ start, end }, now) => start - NEAR <= now && now <= (end ?? Infinity) + NEAR;

function incidentLine({ gravity, title, start, clock, robot, words }) {
  const when = [robot, clock ?? `${start.toFixed(1)} s`].filter(Boolean).join(", ");
  return html("span", { class: `incident ${gravity}` }, html("b", {}, title), html("small", {}, ` ${when} `), words);
}

// They come with the gravest first. `go` is called with the one that is clicked.
function showIncidents(incidents, go) {
  const box = byId("incidents");
  box.replaceChildren();
  for (const incident of incidents) box.append(Object.assign(html("button", {}, incidentLine(incident)), { onclick: () => go(incident) }));
  if (!incidents.length) box.append(html("p", { class: "none" }, "none"));
}
