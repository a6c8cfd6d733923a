"use strict";

// AuditPage works out every sentence, and this script only shows them.
const {report, next, urgent, coming, commonWarnings, tag} = JSON.parse(document.getElementById("report").textContent);
report.tasks.forEach((task, i) => task.next = next[i]);
const now = Date.parse(report.generatedAt);
const MINUTE = 60e3, HOUR = 60 * MINUTE, DAY = 24 * HOUR;
const TICKS = [0, 5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 30 * DAY, 365 * DAY];
const VERDICTS = ["stale", "unknown", "fresh"];
const LANES = 5, FEW_ROWS = 8;
const saidOnce = new Set(commonWarnings);
const byId = id => document.getElementById(id);
const severalPlaces = report.places?.length > 1;

// Every string becomes a text node, so nothing in the report is ever read as markup.
function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter(child => child != null && child !== false)
    .map(child => typeof child === "string" ? child.replace(/[\p{Cc}\p{Cf}]/gu, "?") : child));
  return node;
}

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const placeOf = task => severalPlaces ? `${task.account} ${task.region}` : "";
const nameOf = task => `${task.cluster}/${task.service ?? "(standalone)"}${severalPlaces ? ` (${placeOf(task)})` : ""}`;
const ownerOf = task => task.owner ?? "(no owner)";
const distinct = items => [...new Set(items)];
const badge = (tone, text = tone) => el("span", `badge ${tone}`, text);
const soft = text => el("div", "soft", text);

function span(ms) {
  const s = Math.floor(Math.abs(ms) / 1000);
  const parts = [[Math.floor(s / 86400), "d"], [Math.floor(s / 3600) % 24, "h"], [Math.floor(s / 60) % 60, "m"], [s % 60, "s"]];
  const first = parts.findIndex(([n]) => n > 0);
  return first < 0 ? "now" : parts.slice(first, first + 2).filter(([n]) => n > 0).map(part => part.join("")).join("");
}

function relative(time) {
  const gap = Date.parse(time) - now;
  return Math.abs(gap) < 1000 ? "now" : gap < 0 ? `${span(gap)} ago` : `in ${span(gap)}`;
}

function when(time) {
  return Object.assign(el("time", "", relative(time)), {title: time, dateTime: time});
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return [...groups];
}

// Draws a few items, and more on request: the page stays small however large the fleet is.
function paged(parent, items, first, noun, draw) {
  let shown = 0;
  const more = el("button", "more");
  const show = size => {
    more.before(...items.slice(shown, shown + size).map((item, i) => draw(item, shown + i)));
    shown += size;
    more.textContent = `Show more (${count(items.length - shown, noun)} left)`;
    if (shown >= items.length) more.remove();
  };
  more.addEventListener("click", () => show(200));
  parent.append(more);
  show(first);
}

// A page that is served over plain HTTP has no clipboard, so there the text is left selected.
function copyable(text) {
  const code = el("code", "", text), button = el("button", "", "Copy");
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
  });
  button.addEventListener("blur", () => button.textContent = "Copy");
  return el("div", "command", code, button);
}
