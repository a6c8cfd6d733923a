// The timeline of coming expiries.

function expiries(task) {
  const deadlines = task.findings.filter(finding => finding.deadline)
    .map(finding => ({task, secret: finding.secret, at: finding.deadline, tone: task.verdict}));
  const ends = task.secrets.filter(secret => !deadlines.some(end => end.secret === secret.name))
    .flatMap(secret => secret.sources.filter(source => source.ceiling ?? source.expiresAt).map(source =>
      ({task, secret: secret.name, at: source.ceiling ?? source.expiresAt, tone: secret.verdict, renewable: !source.ceiling})));
  return [...deadlines, ...ends].map(end => ({...end, gap: Date.parse(end.at) - now}));
}

// Ticks are evenly spaced, so that minutes and months fit on one axis. What has passed sits left of the first.
function position(gap) {
  if (gap < 0) return 0;
  const next = TICKS.findIndex(tick => tick > gap);
  const step = next < 0 ? TICKS.length - 1 : next - 1 + (gap - TICKS[next - 1]) / (TICKS[next] - TICKS[next - 1]);
  return 6 + 94 * step / (TICKS.length - 1);
}

function placed(node, gap) {
  node.style.left = `${position(gap)}%`;
  return node;
}

function lane(label, ends) {
  const marks = groupBy(ends, end => [Math.round(position(end.gap)), end.tone, end.renewable].join()).map(([, near]) => {
    const [end] = near;
    const mark = placed(el("i", `mark ${end.tone}${end.renewable ? " renewable" : ""}`), end.gap);
    mark.title = `${nameOf(end.task)} ${end.secret}: ${end.at} (${relative(end.at)})${near.length > 1 ? `, and ${near.length - 1} more` : ""}`;
    return mark;
  });
  return el("div", "lane", label, el("div", "track", TICKS.map(tick => placed(el("i", "rule"), tick)), marks));
}

function timeline(tasks) {
  // Trouble gets the first lanes. A lease that is being renewed is always about to end, so it comes last.
  const calm = end => end.tone !== "fresh" ? 0 : end.renewable ? 2 : 1;
  const ends = tasks.flatMap(expiries).sort((a, b) => calm(a) - calm(b) || a.gap - b.gap);
  if (!ends.length) return [el("p", "empty", "None of these secrets has a known end.")];
  const services = groupBy(ends, end => nameOf(end.task));
  const axis = el("div", "track", TICKS.map(tick => placed(el("small", "", span(tick)), tick)), placed(el("small", "", "past"), -1));
  const lanes = services.slice(0, LANES).map(([name, own]) => {
    const label = el("button", "", name);
    label.addEventListener("click", () => change({search: chosen("search") === name ? "" : name}));
    return lane(label, own);
  });
  const rest = services.slice(LANES);
  if (rest.length) lanes.push(lane(soft(count(rest.length, "other service")), rest.flatMap(([, own]) => own)));
  return [el("div", "lane", el("span"), axis), ...lanes];
}
