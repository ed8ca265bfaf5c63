// The console's panels of text. Each takes its section of a frame.
"use strict";

const orNone = (items, tag = "li") => (items.length ? items : [html(tag, { class: "none" }, "none")]);
const evidenceOf = (lines) =>
  lines.length ? [html("details", {}, html("summary", {}, "evidence"), html("ul", {}, ...lines.map((line) => html("li", {}, line))))] : [];

function gallery(pictures, robot) {
  const figure = ({ index, where }) => {
    const image = html("img", { src: `/picture?${new URLSearchParams({ robot, index })}`, alt: `The camera's view ${where}` });
    return html("figure", {}, html("a", { href: image.src, target: "_blank" }, image), html("figcaption", {}, where));
  };
  return pictures.length ? [html("div", { class: "gallery" }, ...pictures.map(figure))] : [];
}

function showMissionPictures(pictures, robot) {
  byId("mission-pictures").replaceChildren(...(pictures.length ? [html("h2", {}, "The mission's pictures")] : []), ...gallery(pictures, robot));
}

function exchangeItem({ said, program, reply, pictures }, robot) {
  const sender = program ? [html("small", {}, `${program}: `)] : [];
  const item = html("li", {}, html("p", { class: program ? "said by-program" : "said" }, ...sender, said));
  if (!reply) return item;
  const outcome = reply.outcome || "under way";
  const tags = [html("b", { class: `chip ${reply.outcome}` }, outcome), html("small", {}, ` by ${reply.by} `), html("code", {}, reply.goals.join(", "))];
  item.append(html("div", { class: "reply" }, ...tags, html("p", {}, reply.text), ...gallery(pictures, robot), ...evidenceOf(reply.evidence)));
  return item;
}

// Items that have not changed are left alone, so that open evidence and the keyboard's focus survive.
function showTalk(exchanges, robot) {
  const list = byId("talk");
  const wasAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 60;
  const keys = exchanges.map((exchange) => JSON.stringify(exchange));
  for (const item of [...list.children]) if (!keys.includes(item.key)) item.remove();
  keys.forEach((key, index) => {
    if (list.children[index]?.key !== key) list.insertBefore(Object.assign(exchangeItem(exchanges[index], robot), { key }), list.children[index] ?? null);
  });
  if (wasAtEnd) list.scrollTop = list.scrollHeight;
}

const orderButton = (label, onclick) => Object.assign(html("button", { class: "order" }, label), { onclick });

function showClients(clients, send) {
  const [box, key] = [byId("clients"), JSON.stringify(clients)];
  if (box.key === key) return;
  const rule = (label, client) => orderButton(label, () => send({ client, ruling: label.toLowerCase() }));
  const client = ({ name, asks }) => html("div", { class: "plan waiting" }, html("small", {}, name), html("pre", {}, asks), rule("Approve", name), rule("Deny", name));
  box.key = key;
  box.replaceChildren(...(clients.length ? [html("h2", {}, "MCP clients that ask to drive"), ...clients.map(client)] : []));
}

function showMind({ beliefs, desires, stacks, plans, clients }, send) {
  showClients(clients, send);
  const level = ({ event, at, source }) => html("li", {}, html("code", {}, event), html("small", {}, ` ${at}`), html("pre", {}, source));
  byId("stacks").replaceChildren(...orNone(stacks.map((stack) => html("ol", { class: "stack" }, ...stack.map(level))), "p"));
  byId("desires").replaceChildren(...orNone(desires.map((desire) => html("li", {}, html("code", {}, desire)))));
  byId("beliefs").replaceChildren(...beliefs.map(({ term, source }) => html("tr", {}, html("td", {}, html("code", {}, term)), html("th", {}, source))));
  const [box, key] = [byId("plans"), JSON.stringify(plans)];
  if (box.key === key) return;
  const button = (label, order) => orderButton(label, () => send(order));
  const plan = ({ number, record, text, waiting }) =>
    html("div", { class: waiting ? "plan waiting" : "plan" }, html("small", {}, record), html("pre", {}, text), ...(waiting ? [button("Approve", { approve: number })] : []), button("Remove", { remove: number }));
  box.key = key;
  box.replaceChildren(...(plans.length ? [html("h2", {}, "Learned plans"), ...plans.map(plan)] : []));
}

function showHealth({ items, alerts }) {
  byId("health").replaceChildren(...items.map(({ name, ok, note }) => html("li", { class: ok ? "chip" : "chip failed" }, `${ok ? "✓" : "✗"} ${name} ${note}`)));
  byId("alerts").replaceChildren(...alerts.map((alert) => html("span", { class: "chip failed" }, alert)));
}

// What went wrong at that moment comes before the robot's own account, since it may not have known.
function showExplanation(explanation, incidents) {
  const [box, key] = [byId("explanation"), JSON.stringify([explanation, incidents])];
  if (box.key === key) return;
  box.key = key;
  if (!explanation) return box.replaceChildren("Pale bars were proposed, and solid ones won. Click a moment to have it explained.");
  box.replaceChildren(...incidents.map(incidentLine), html("p", {}, explanation.text), ...evidenceOf(explanation.evidence));
}

// A card is changed in place, so that a press on it is not lost between two frames.
function showFleet(cards, chosen, choose) {
  const box = byId("fleet");
  cards.forEach(({ name, activity, detail, approach }, index) => {
    const card = box.children[index] ?? box.appendChild(html("button", {}, html("span", { class: "who" }), html("b"), html("span", { class: "detail" }), html("span", { class: "approach" })));
    [name, activity, detail, approach].forEach((text, part) => card.children[part].textContent === text || (card.children[part].textContent = text));
    fill(card, { class: `card ${activity.replace(" ", "-")}`, "aria-pressed": name === chosen, title: detail }, []);
    card.onclick = () => choose(name);
  });
}
