// The page of `wormfold sweep`: each main figure against the option that varies over numbers.

const SWEEP_LABELS = {
  load: "offered load (flits/node/cycle)",
  accepted_load: "accepted load (flits/node/cycle)",
  saturation_load: "saturation load (flits/node/cycle)",
  latency_mean: "mean latency (cycles)",
};
/** The legend has room for no more. */
const MOST_LINES = 24;

/** @param {string} option @param {number[]} values rising @returns {Axis} */
function optionAxis(option, values) {
  if (option === "bytes") return sizeAxis(values.map((bytes) => ({ bytes })));
  const scale = d3.scale
    .linear()
    .domain([Math.min(0, values[0]), values.at(-1)])
    .nice(6);
  return { scale, ticks: scale.ticks(6), label: SWEEP_LABELS[option] ?? labelOf(option) };
}

/** @param {Object} row @param {string[]} options */
function lineName(row, options) {
  const isWord = (text) => /^[a-z]/i.test(text) && !["true", "false"].includes(text);
  return options
    .filter((option) => row[option] !== "")
    .map((option) => (isWord(row[option]) ? row[option] : `${labelOf(option)} ${row[option]}`))
    .join(", ");
}

/**
 * @param {string} figure @param {string} option along the horizontal axis
 * @param {{key: string, values: Object[]}[]} lines @param {Object[]} rows all that have the option
 */
function drawSweepFigure(figure, option, lines, rows) {
  const isLatency = figure === "latency_mean";
  const isShown = (row) => row[figure] !== null && !(isLatency && row.status === "saturated");
  const margin = (row) => row[`${figure}_ci95`] ?? 0;
  const shown = rows.filter(isShown);
  if (shown.length === 0) return;

  const hasLoadBound = isLatency && option === "load";
  const bounds = hasLoadBound ? shown.map((row) => row.channel_load_bound) : [];
  const x = optionAxis(option, [...rows.map((row) => +row[option]), ...bounds].sort(d3.ascending));
  const y = figure.endsWith("cycles")
    ? cyclesAxis(shown.flatMap((row) => [row[figure], row.lower_bound_cycles ?? row[figure]]))
    : linearAxis(SWEEP_LABELS[figure], Math.max(...shown.map((row) => row[figure] + margin(row))));
  y.scale.clamp(true);

  const series = lines.map(({ key, values }, i) => ({
    name: key || labelOf(figure),
    colour: COLOURS[i % COLOURS.length],
    rows: values.filter(isShown),
    points: values.filter(isShown).map((row) => [+row[option], row[figure]]),
  }));
  const boundOf = (some) =>
    hasLoadBound
      ? y.scale.domain().map((end) => [some[0].channel_load_bound, end])
      : some.map((row) => [+row[option], row.lower_bound_cycles]);
  const hasBound = hasLoadBound || figure === "cycles";
  const svg = addFigure("#curves", {
    id: figure,
    title: `${y.label.split(" (")[0]} against ${labelOf(option)}`.replace(/^./, (first) =>
      first.toUpperCase(),
    ),
    height: PLOT.height,
    rows,
    caption:
      (shown.some(margin) ? "Bars are 95% confidence intervals. " : "") +
      (hasBound ? "A dashed line is the bound for the line of its colour. " : "") +
      (isLatency ? "Saturated points have no steady latency, and are left out." : ""),
  });
  drawPlot(svg, x, y, series);

  const path = d3.svg
    .line()
    .x((point) => x.scale(point[0]))
    .y((point) => y.scale(point[1]));
  for (const { colour, rows: own } of series.filter((one) => one.rows.length > 0)) {
    const stroke = (points) =>
      svg.append("path").attr({ d: path(points), fill: "none", stroke: colour });
    for (const row of own.filter(margin)) {
      stroke([-1, 1].map((side) => [+row[option], row[figure] + side * margin(row)]));
    }
    if (hasBound) stroke(boundOf(own)).attr("stroke-dasharray", DASHED);
  }
}

/**
 * @param {{title: string, varied: string[], figures: string[], rows: Object[]}} sweep
 * @param {Object} fixed the options that do not vary
 */
function drawSweepPage({ title, varied, figures, rows }, fixed) {
  document.title = title;
  d3.select("h1").text(title);
  const numeric = varied.filter(
    (option) => option !== "seed" && rows.every((row) => Number.isFinite(+row[option])),
  );
  const option = numeric.find((name) => name === "load" || name === "bytes") ?? numeric.at(-1);
  const placed = rows.filter((row) => row[option]).sort((a, b) => a[option] - b[option]);
  const others = varied.filter((name) => name !== option);
  const lines = d3
    .nest()
    .key((row) => lineName(row, others))
    .entries(placed);

  if (option === undefined || lines.length > MOST_LINES) {
    d3.select("#curves")
      .append("p")
      .text(`A chart takes an option that varies over numbers, and at most ${MOST_LINES} lines.`);
  } else {
    for (const figure of figures.filter((name) => name !== "lower_bound_cycles")) {
      drawSweepFigure(figure, option, lines, placed);
    }
  }
  addTable("#results", rows);
  addList(
    "#config",
    plainEntries(fixed).map(([key, value]) => [key.replaceAll("_", "-"), value]),
  );
}
