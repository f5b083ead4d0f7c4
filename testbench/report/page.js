// Fills the page from its data. Everything that a user wrote goes in as text, never as markup.

const HEADLINE = [
  "status",
  "algorithm",
  "cycles",
  "lower_bound_cycles",
  "saturation_load",
  "offered_load",
  "accepted_load",
  "latency_mean",
  "simulated_cycles",
];

/** @param {string} key */
const labelOf = (key) => key.replaceAll("_", " ");

/** @param {*} value */
function textOf(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? formatNumber(value) : value;
}

/** Keys and plain values, those of inner objects included. @param {Object} object */
const plainEntries = (object, prefix = "") =>
  Object.entries(object).flatMap(([key, value]) => {
    if (value === null || value === "" || Array.isArray(value)) return [];
    return typeof value === "object" ? plainEntries(value, `${key}_`) : [[prefix + key, value]];
  });

/** @param {string} section @param {Array[]} entries */
function addList(section, entries) {
  const rows = d3.select(section).append("dl").selectAll("div").data(entries).enter().append("div");
  rows.append("dt").text(([label]) => label);
  rows.append("dd").text(([, value]) => textOf(value));
}

/** @param {string} section @param {Object[]} rows */
function addTable(section, rows) {
  const table = d3.select(section).append("table");
  table
    .append("thead")
    .append("tr")
    .selectAll("th")
    .data(Object.keys(rows[0]))
    .enter()
    .append("th")
    .text(labelOf);
  table
    .append("tbody")
    .selectAll("tr")
    .data(rows)
    .enter()
    .append("tr")
    .selectAll("td")
    .data((row) => Object.values(row))
    .enter()
    .append("td")
    .text(textOf);
}

/** @param {string} label @param {string[]} names @param {number} first @param {Function} redraw */
function addChoice(label, names, first, redraw) {
  const select = d3
    .select("#choices")
    .append("label")
    .text(`${label} `)
    .property("hidden", names.length < 2)
    .append("select")
    .on("change", redraw);
  select
    .selectAll("option")
    .data(names)
    .enter()
    .append("option")
    .text((name) => name);
  return select.property("selectedIndex", first).node();
}

/** @param {Run[]} runs @param {Object} result */
function drawNetwork(runs, result) {
  // The one that failed, or whose figures are given, or the largest that was offloaded.
  const telling = result.error
    ? -1
    : runs.findLastIndex(
        (run) => run.name === `load ${result.offered_load}` || run.rules.length > 0,
      );
  const dimensions =
    runs[0].radices.length > 2 ? runs[0].radices.map((_, d) => `dimension ${d}`) : [];
  const runChoice = addChoice(
    "Run",
    runs.map((run) => run.name),
    telling < 0 ? runs.length - 1 : telling,
    redraw,
  );
  const linkChoice = addChoice("Links", ["all", ...dimensions], 0, redraw);
  function redraw() {
    const isShown = (link) => [0, link.dimension + 1].includes(linkChoice.selectedIndex);
    d3.select("#network").selectAll("figure").remove();
    drawHeatMap(runs[runChoice.selectedIndex], isShown);
    drawTrees(runs[runChoice.selectedIndex], isShown);
  }
  redraw();
}

function drawPage() {
  const data = JSON.parse(document.getElementById("data").textContent);
  const { command, result, config, runs, sweep } = data;
  d3.select("#command").text(command);
  if (sweep) return drawSweepPage(sweep, config);
  const subject =
    config.collective ??
    config.program?.split(",")[0].split("/").at(-1) ??
    (config.pattern ? `${config.pattern} traffic` : "stress");
  document.title = `${subject} on ${runs[0]?.topology ?? config.topology}`;
  d3.select("h1").text(document.title);
  if (result.error) {
    d3.select("#error")
      .property("hidden", false)
      .text(result.error + (result.capture ? `\n\nTo see its last cycles: ${result.capture}` : ""));
  }

  const figures = new Map(
    plainEntries({ ...result, schema: null, config: null, error: null, capture: null }),
  );
  d3.select("#headline")
    .selectAll("div")
    .data(HEADLINE.filter((key) => figures.has(key)))
    .enter()
    .append("div")
    .text(labelOf)
    .append("b")
    .text((key) => textOf(figures.get(key)));
  if (result.latency) drawLoadCurves(result);
  if (result.sizes || result.lower_bound_cycles !== undefined) drawSizeCurves(result);
  if (runs.length > 0) drawNetwork(runs, result);
  // One run's links say more than its one point of a curve.
  if (runs.length === 1)
    document.getElementById("network").after(document.getElementById("curves"));

  addList(
    "#results",
    [...figures].map(([key, value]) => [labelOf(key), value]),
  );
  const sizes = result.sizes?.map(({ algorithms, ...summary }) => summary);
  for (const rows of [sizes, result.calls, result.collectives]) {
    if (rows?.length) addTable("#results", rows);
  }
  addList(
    "#config",
    plainEntries(config).map(([key, value]) => [key.replaceAll("_", "-"), value]),
  );
}

drawPage();
