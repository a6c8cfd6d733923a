// One task in full

function render(state) {
  return state && el("div", "", el("code", "", state.digest), " ", el("small", "", when(state.at)));
}

const HEADINGS = ["Secret", "Source", "Rendered", "Loaded"];

function secretRow(secret) {
  const cells = [
    el("td", "", el("b", "", secret.name), " ", badge(secret.verdict), soft(`${secret.container}, ${secret.evidence}`),
      secret.depth && soft(`depth: ${secret.depth}`)),
    el("td", "", secret.sources.length
      ? secret.sources.flatMap(source => [link("secret", pathOf(secret), el("code", "", source.source)), soft(source.state)])
      : soft("none declared")),
    el("td", "", render(secret.rendered), soft(secret.file ? secret.file + (secret.rendered ? "" : ", not reported") : "no file")),
    el("td", secret.verdict, render(secret.loaded), secret.sources.map(source => soft(source.held)))];
  cells.forEach((cell, i) => cell.dataset.heading = HEADINGS[i]);
  return el("tr", "", cells);
}

function taskCard(task) {
  const {plan} = task;
  return el("div", "task",
    el("p", "", badge(task.verdict), " ", el("code", "", task.taskArn), " ", el("small", "", "created ", when(task.createdAt))),
    task.secrets.length > 0 && el("table", "",
      el("tbody", "", el("tr", "", HEADINGS.map(title => el("th", "", title))), task.secrets.map(secretRow))),
    task.findings.map(finding => el("p", "", el("span", `toned ${task.verdict}`, finding.reason), ` ${finding.secret}: ${finding.detail}`,
      finding.deadline && [" (deadline ", when(finding.deadline), ")"])),
    plan.heldBy && el("div", "", el("b", "", task.next), ` (safety rule ${plan.heldBy})`, soft(plan.why), soft(plan.advice)),
    task.warnings.map(warning => el("p", "", el("span", "toned unknown", "warning"), ` ${warning}`)),
    task.secrets.filter(secret => secret.verdict === "fresh" && secret.unchecked.length)
      .map(secret => el("p", "soft", `Not checked for ${secret.name}: ${secret.unchecked.join(". Nor ")}.`)));
}

// Rows. Each stands for a group of tasks: those of one service, one secret or one owner.

// Services give one secret different names, so it goes by where it comes from.
function pathOf(secret) {
  return distinct(secret.sources.map(source => source.source)).sort().join(" + ") || `${secret.name} (no known source)`;
}

// The task as if it held only these secrets, so that one secret is not blamed for another.
function holder(task, secrets) {
  const verdict = VERDICTS.find(word => secrets.some(secret => secret.verdict === word));
  const findings = task.findings.filter(finding => secrets.some(secret => secret.name === finding.secret && secret.verdict !== "fresh"));
  const stale = verdict === "stale";
  return {...task, secrets, verdict, findings, warnings: [], atRisk: task.atRisk && stale, next: stale ? task.next : ""};
}

const deadlineOf = tasks => tasks.flatMap(task => task.findings).map(finding => finding.deadline).filter(Boolean).sort()[0];
const tally = (tasks, verdict) => tasks.filter(task => task.verdict === verdict).length;

function byUrgency(groups) {
  const ranked = groups.map(([name, tasks]) => ({name, tasks, rank: [
    !tasks.some(task => task.atRisk), !tally(tasks, "stale"), Date.parse(deadlineOf(tasks)) || Number.MAX_VALUE,
    -tally(tasks, "stale"), -tally(tasks, "unknown")]}));
  ranked.sort((a, b) => a.rank.map((part, i) => part - b.rank[i]).find(Boolean) ?? a.name.localeCompare(b.name));
  return ranked.map(({name, tasks}) => [name, tasks]);
}

function some(items, most) {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

function secretsAndReasons(tasks) {
  const findings = groupBy(tasks.flatMap(task => task.findings), finding => finding.secret)
    .map(([secret, own]) => `${secret}: ${distinct(own.map(finding => finding.reason)).join(", ")}`);
  if (findings.length) return [...findings.slice(0, 2).map(line => el("div", "", line)), findings.length > 2 && soft(`and ${findings.length - 2} more`)];
  const secrets = tasks.flatMap(task => task.secrets);
  const depths = distinct(secrets.map(secret => secret.depth)).filter(Boolean);
  return [some(distinct(secrets.map(secret => secret.name)), 3), " ", depths.length > 0 && el("small", "", `depth: ${depths.join(", ")}`)];
}

function cells(title, tasks, last) {
  const deadline = deadlineOf(tasks);
  return [
    el("span", "", title),
    el("span", "", tasks.some(task => task.atRisk) && badge("risk", "at risk"),
      VERDICTS.filter(tone => tally(tasks, tone)).map(tone => badge(tone, `${tally(tasks, tone)} ${tone}`))),
    el("span", "", secretsAndReasons(tasks)),
    el("span", Date.parse(deadline) > now ? "fails" : "fails toned stale", deadline && when(deadline)),
    el("span", "", last)];
}

function serviceNext(tasks) {
  const words = (tasks.find(task => task.atRisk) ?? tasks[0]).next;
  return [words && `${words} `, tasks.some(task => task.warnings.some(text => !saidOnce.has(text))) && badge("unknown", "warning")].filter(Boolean);
}

function servicesOf(tasks) {
  const troubled = distinct(tasks.filter(task => task.verdict !== "fresh").map(nameOf)).length;
  return count(distinct(tasks.map(nameOf)).length, "service") + (troubled ? `, ${troubled} not fresh` : "");
}

function listServices(details, tasks) {
  paged(details, byUrgency(groupBy(tasks, nameOf)), 10, "service",
    ([name, own]) => el("div", "row member", cells(link("service", name, name), own, serviceNext(own))));
}

const VIEWS = {
  service: {
    headings: ["Service", "Tasks", "Secret", "Fails", "Next"],
    members: task => [task],
    key: nameOf,
    last: serviceNext,
    open: (details, tasks) => paged(details, tasks, 1, "task", taskCard),
  },
  secret: {
    headings: ["Secret's path", "Tasks", "Name in the task", "Fails", "Services"],
    members: task => groupBy(task.secrets, pathOf).map(([, secrets]) => holder(task, secrets)),
    key: task => pathOf(task.secrets[0]),
    last: servicesOf,
    open: listServices,
  },
  owner: {
    headings: ["Owner", "Tasks", "Secret", "Fails", "Services"],
    members: task => [task],
    key: ownerOf,
    last: servicesOf,
    open: listServices,
  },
};

const anchor = (kind, name) => `#${new URLSearchParams({[kind]: name})}`;

function link(kind, name, content) {
  const node = Object.assign(el("a", "", content), {href: anchor(kind, name)});
  // A link to the address that the browser already has causes no hashchange.
  node.addEventListener("click", () => node.hash === location.hash && draw(true));
  return node;
}

function row(view, [name, tasks], open) {
  const {last, open: fill} = VIEWS[view];
  const title = [el("b", "", name), view === "service" && tasks[0].owner && [" ", el("small", "", tasks[0].owner)]].flat();
  const self = Object.assign(link(view, name, "#"), {title: "Link to this row", ariaLabel: `Link to ${name}`});
  const details = el("details", "", el("summary", "", cells(title, tasks, last(tasks)), self));
  const fillOnce = () => details.children.length === 1 && fill(details, tasks);
  details.addEventListener("toggle", fillOnce);
  details.open = open;
  if (open) fillOnce();
  return details;
}

function unwatchedRow([name, tasks]) {
  const [task] = tasks;
  const labels = Object.entries(task.labels).map(label => label.join("=")).join(" ");
  return el("div", "row", el("span", "", el("b", "", name), task.owner && [" ", el("small", "", task.owner)]), soft(count(tasks.length, "task")),
    el("span", "", task.usesVault && badge("unknown", "seems to use Vault")),
    el("span", "", task.service ? "Tag it " : `Label its container ${task.container} `, el("code", "", labels)));
}

// A service that needs a person, now or in the days ahead.
function need(item) {
  const failed = Date.parse(item.failsAt) <= now;
  return el("div", "need",
    el("p", "", link("service", nameOf(item), el("b", "", nameOf(item))), " ", item.owner && el("small", "", item.owner), " ",
      item.failsAt && el("span", "toned", failed && relative(item.failsAt) === "now" ? "has failed" : [failed ? "failed " : "fails ", when(item.failsAt)])),
    el("p", "", item.why),
    item.command && copyable(item.command));
}
