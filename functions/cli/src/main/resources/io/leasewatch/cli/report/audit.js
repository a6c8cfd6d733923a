// The filters and the view are kept only in the address, so that links, Back and reload keep them.

const address = () => new URLSearchParams(location.hash.slice(1));
const chosen = name => address().get(name) ?? "";

// A link such as #service=prod/api names a row, and so a view.
const linkedView = () => Object.keys(VIEWS).find(kind => address().has(kind));
const currentView = () => linkedView() ?? (Object.hasOwn(VIEWS, chosen("view")) ? chosen("view") : "service");

function change(changes, replace) {
  const parts = address();
  if (linkedView()) parts.set("view", linkedView());
  Object.keys(VIEWS).forEach(kind => parts.delete(kind));
  Object.entries(changes).forEach(([name, value]) => value ? parts.set(name, value) : parts.delete(name));
  history[replace ? "replaceState" : "pushState"](null, "", `#${parts}`);
  draw();
}

const SELECTS = {"place": placeOf, "cluster": task => task.cluster, "owned-by": ownerOf};
const FILTERS = ["only", ...Object.keys(SELECTS), "search"];
const judged = new Set(report.tasks.map(task => task.taskArn));
const names = new Set([...report.tasks, ...report.unwatched].map(nameOf));
const pathsOf = task => (task.secrets ?? []).flatMap(secret => [pathOf(secret), ...secret.sources.map(source => source.source)]);
const paths = new Set(report.tasks.flatMap(pathsOf));
const tiles = document.querySelectorAll(".tiles button");
const views = document.querySelectorAll("#views button");
const members = {};

const TILES = {
  "at-risk": task => task.atRisk,
  "unwatched": task => !task.secrets && task.usesVault,
  "not-checked": task => !judged.has(task.taskArn),
  ...Object.fromEntries(VERDICTS.map(verdict => [verdict, task => task.verdict === verdict])),
};

const haystack = task => task.haystack ??= [
  nameOf(task), task.taskArn, task.owner, task.next,
  ...(task.findings ?? []).flatMap(finding => [finding.reason, finding.detail]),
  ...(task.secrets ?? []).flatMap(secret => [secret.name, secret.file, `depth:${secret.depth}`]), ...pathsOf(task),
].join(" ").toLowerCase();

// A whole name or path means only itself, and not the longer ones that begin with it.
function searched() {
  const text = chosen("search").trim(), words = text.toLowerCase().split(/\s+/);
  if (!text) return () => true;
  if (paths.has(text) || names.has(text)) return task => nameOf(task) === text || pathsOf(task).includes(text);
  return task => words.every(word => haystack(task).includes(word));
}

function selected() {
  const wanted = Object.entries(SELECTS).map(([name, key]) => [key, chosen(name)]).filter(([, value]) => value);
  return task => wanted.every(([key, value]) => key(task) === value);
}

function filter() {
  const tests = [Object.hasOwn(TILES, chosen("only")) ? TILES[chosen("only")] : () => true, selected(), searched()];
  return task => tests.every(test => test(task));
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

function drawRows(view, matches) {
  // Under a secret, a task matches by that secret alone.
  members[view] ??= report.tasks.flatMap(VIEWS[view].members).map(task => ({...task, haystack: null}));
  const groups = byUrgency(groupBy(members[view].filter(matches), VIEWS[view].key));
  const linked = address().get(view);
  const target = groups.findIndex(([name]) => name === (linked ?? chosen("search").trim()));
  const panel = emptied("rows");
  if (linked != null && target < 0) panel.append(el("p", "empty", `The link names the ${view} ${linked}, which has no checked task in this audit.`));
  if (!groups.length) return panel.append(el("p", "empty", report.tasks.length ? "No checked task matches." : "No checked task is listed."));
  panel.append(el("div", "heads", VIEWS[view].headings.map(heading => el("span", "", heading))));
  // In a long list, an open row would push the other urgent ones out of sight.
  const opened = target < 0 && linked == null && groups.length <= FEW_ROWS ? 0 : target;
  paged(panel, groups, Math.max(50, target + 10), view, (group, i) => row(view, group, i === opened));
  if (linked != null) panel.querySelectorAll("details")[target]?.classList.add("linked");
}

// Typing must not move the search box, so only the drop-down lists narrow these, and the heading says what they hide.
function drawNeeds(id, all) {
  const items = all.filter(selected()), section = byId(id);
  section.hidden = !all.length;
  section.querySelector("small").textContent =
    items.length < all.length ? `${items.length} of ${count(all.length, "service")}; the filters hide the rest` : count(all.length, "service");
  section.querySelector(".panel").replaceChildren();
  paged(section.querySelector(".panel"), items, 10, "service", need);
}

function draw(scroll) {
  const view = currentView(), matches = filter();
  const tasks = report.tasks.filter(matches);
  const unwatched = groupBy(report.unwatched.filter(matches), nameOf);
  const filters = FILTERS.map(chosen).filter(Boolean);
  tiles.forEach(button => button.ariaPressed = button.value === chosen("only"));
  views.forEach(button => button.ariaPressed = button.value === view);
  [...Object.keys(SELECTS), "search"].forEach(name => byId(name).value = chosen(name));
  emptied("count").append(el("span", "", `${count(tasks.length, "checked task")} in ${count(distinct(tasks.map(nameOf)).length, "service")}`,
    filters.length > 0 && [` (only: ${filters.join(", ")}) `, Object.assign(el("a", "", "Show all"), {href: anchor("view", view)})]));
  drawNeeds("urgent", urgent);
  drawNeeds("coming", coming);
  emptied("timeline").append(...timeline(tasks));
  drawRows(view, matches);
  paged(emptied("unwatched"), unwatched, 20, "service", unwatchedRow);
  byId("expiries").hidden = !tasks.length;
  byId("watched").hidden = !tasks.length && unwatched.length > 0 && !linkedView();
  byId("others").hidden = !unwatched.length;
  if (scroll && linkedView()) (document.querySelector(".linked") ?? byId("watched")).scrollIntoView();
}

document.querySelectorAll(".bar i").forEach(part => part.style.flexGrow = part.dataset.count);
byId("tag").append(copyable(tag));
paged(byId("gaps"), [...document.querySelectorAll("#gaps p")].map(gap => (gap.remove(), gap)), 3, "gap", gap => gap);
for (const [name, key] of Object.entries(SELECTS)) {
  const select = byId(name), choices = distinct([...report.tasks, ...report.unwatched].map(key)).sort();
  select.append(...choices.filter(Boolean).map(choice => Object.assign(el("option", "", choice), {value: choice})));
  select.hidden = choices.length < 2;
  select.addEventListener("change", () => change({[name]: select.value}));
}
tiles.forEach(button => button.addEventListener("click", () => change({only: chosen("only") === button.value ? "" : button.value})));
views.forEach(button => button.addEventListener("click", () => change({view: button.value})));
// One search is one step of the browser's history, however many keys it took.
byId("search").addEventListener("input", () => change({search: byId("search").value}, chosen("search") !== ""));
addEventListener("hashchange", () => draw(true));
// Paper has no button to show more.
addEventListener("beforeprint", () => {
  for (let more; (more = document.querySelector(".more"));) more.click();
});
draw(true);
