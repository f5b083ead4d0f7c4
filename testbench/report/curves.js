// Latency against load, and cycles against size.

const PLOT = { left: 66, top: 40, bottom: 330, height: 378 };
const DASHED = "6 4";

/**
 * @typedef {{scale: Function, label: string, ticks: number[], format?: Function}} Axis
 * @typedef {{name: string, colour: string, points: number[][], dash?: string, width?: number}} Series
 * @param {Object} svg @param {Axis} x @param {Axis} y @param {Series[]} series
 */
function drawPlot(svg, x, y, series) {
  const right = WIDTH - 30 - 7 * Math.max(14, d3.max(series, (one) => one.name.length) + 2);
  x.scale.range([PLOT.left, right]);
  y.scale.range([PLOT.bottom, PLOT.top]);
  const axisOf = ({ scale, ticks, format = formatNumber }, side, length) =>
    d3.svg
      .axis()
      .scale(scale)
      .orient(side)
      .tickValues(ticks)
      .tickFormat(format)
      .innerTickSize(-length)
      .tickPadding(8);
  drawAxis(svg, axisOf(x, "bottom", PLOT.bottom - PLOT.top), 0, PLOT.bottom);
  drawAxis(svg, axisOf(y, "left", right - PLOT.left), PLOT.left, 0);
  svg
    .append("text")
    .text(x.label)
    .attr({ x: (PLOT.left + right) / 2, y: PLOT.bottom + 40, "text-anchor": "middle" });
  svg
    .append("text")
    .text(y.label)
    .attr("text-anchor", "middle")
    .attr("transform", `translate(13,${(PLOT.top + PLOT.bottom) / 2}) rotate(-90)`);

  const line = d3.svg
    .line()
    .x((point) => x.scale(point[0]))
    .y((point) => y.scale(point[1]));
  const spacing = Math.min(20, (PLOT.height - PLOT.top) / series.length);
  series.forEach(({ name, colour, points, dash = null, width = 1.75 }, row) => {
    const group = svg.append("g").attr("class", "series");
    const stroke = {
      fill: "none",
      stroke: colour,
      "stroke-width": width,
      "stroke-dasharray": dash,
    };
    const keyY = PLOT.top + 6 + spacing * row;
    group.append("path").attr("d", line(points)).attr(stroke);
    group
      .append("path")
      .attr("d", `M${right + 14},${keyY}h18`)
      .attr(stroke);
    group
      .append("text")
      .attr({ x: right + 38, y: keyY + 4 })
      .text(name);
    group
      .selectAll("circle")
      .data(dash ? [] : points)
      .enter()
      .append("circle")
      .attr({ cx: line.x(), cy: line.y(), r: width + 1.5, fill: colour })
      .append("title")
      .text(([a, b]) => `${name}: ${formatNumber(b)} at ${formatNumber(a)}`);
  });
}

/** @param {string} label @param {number} most @returns {Axis} */
function linearAxis(label, most) {
  const scale = d3.scale
    .linear()
    .domain([0, most || 1])
    .nice(6);
  return { scale, label, ticks: scale.ticks(6) };
}

/** @param {Object} result of `wormfold traffic` */
function drawLoadCurves(result) {
  const bound = result.channel_load_bound;
  const runs = result.search ??
    result.curve ?? [{ ...result, saturated: result.status === "saturated" }];
  const rows = runs.map((run) => ({
    offered_load: run.offered_load,
    accepted_load: run.accepted_load,
    saturated: run.saturated,
    mean_latency: run.latency.mean,
    p99_latency: run.latency.p99,
    channel_load_bound: bound,
  }));
  const stable = rows.filter((row) => !row.saturated && row.mean_latency !== null);
  const saturated = rows.find((row) => row.saturated);
  const load = (label) =>
    linearAxis(`${label} load (flits/node/cycle)`, Math.max(bound, rows.at(-1).offered_load));
  const pointsOf = (some, column) => some.map((row) => [row.offered_load, row[column]]);

  const latency = linearAxis(
    "latency (cycles)",
    d3.max(stable, (row) => row.p99_latency),
  );
  const upright = (name, colour, at) => ({
    name,
    colour,
    dash: DASHED,
    points: latency.scale.domain().map((end) => [at, end]),
  });
  drawPlot(
    addFigure("#curves", {
      id: "latency",
      title: "Latency against load",
      height: PLOT.height,
      rows,
      caption:
        "From a packet's creation to its tail's arrival; a saturated run has no steady " +
        "latency. At the bound, the busiest link or host port is full." +
        (rows.length === 1 ? " For a curve, run with --loads or --find-saturation." : ""),
    }),
    load("offered"),
    latency,
    [
      { name: "mean", colour: COLOURS[0], points: pointsOf(stable, "mean_latency"), width: 2.5 },
      { name: "99th percentile", colour: COLOURS[1], points: pointsOf(stable, "p99_latency") },
      ...(saturated ? [upright("first saturated", RED, saturated.offered_load)] : []),
      upright("bound", INK, bound),
    ],
  );

  const offered = load("offered");
  drawPlot(
    addFigure("#curves", {
      id: "throughput",
      title: "Throughput against load",
      height: PLOT.height,
      rows,
      caption: "Accepted load follows offered load until the network saturates.",
    }),
    offered,
    load("accepted"),
    [
      { name: "accepted", colour: COLOURS[0], points: pointsOf(rows, "accepted_load"), width: 2.5 },
      { name: "bound", colour: INK, dash: DASHED, points: levelAt(offered, bound) },
    ],
  );
}

/** @param {number} bytes */
function formatBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB"];
  const unit = bytes && units.findLastIndex((_, power) => bytes % 1024 ** power === 0);
  return `${bytes / 1024 ** unit} ${units[unit]}`;
}

/** @param {{bytes: number}[]} rows by rising size @returns {Axis} */
function sizeAxis(rows) {
  const bytes = [...new Set(rows.map((row) => row.bytes))];
  // A logarithmic axis has no 0, and none can be made from one size.
  const scale =
    bytes.length > 1 && bytes[0] > 0
      ? d3.scale.log().domain(d3.extent(bytes))
      : d3.scale.linear().domain([bytes[0] - 1, bytes.at(-1) + 1]);
  const ticks = bytes.filter((_, i) => i % Math.ceil(bytes.length / 8) === 0);
  return { scale, ticks, label: "size for each rank", format: formatBytes };
}

/** @param {number[]} values @returns {Axis} */
function cyclesAxis(values) {
  const [least, most] = d3.extent(values, (value) => Math.max(1, value));
  const scale = d3.scale
    .log()
    .clamp(true)
    .domain([least / 1.5, most * 1.5]);
  const digits = most > 300 * least ? /^1/ : most > 3 * least ? /^[125]/ : /./;
  const ticks = scale.ticks().filter((tick) => tick >= 1 && digits.test(Math.round(tick)));
  return { scale, ticks, label: "cycles" };
}

/** @param {Axis} axis @param {number} height */
const levelAt = (axis, height) => axis.scale.domain().map((end) => [end, height]);

/** @param {Object[]} sizes of `wormfold compare` */
function drawSpeedUp(sizes) {
  const rows = sizes
    .filter((size) => size.speed_up)
    .map(({ bytes, speed_up, best_software }) => ({ bytes, speed_up, best_software }));
  if (rows.length === 0) return;
  const size = sizeAxis(rows);
  drawPlot(
    addFigure("#curves", {
      id: "speed-up",
      title: "Offload's speed-up",
      height: PLOT.height,
      rows,
      caption: "The cycles of the fastest software algorithm at each size, over those of offload.",
    }),
    size,
    linearAxis("times as fast", Math.max(1, ...rows.map((row) => row.speed_up))),
    [
      {
        name: "offload",
        colour: RED,
        width: 3,
        points: rows.map((row) => [row.bytes, row.speed_up]),
      },
      { name: "best software", colour: INK, dash: DASHED, points: levelAt(size, 1) },
    ],
  );
}

/** @param {Object} result of `wormfold compare` or `wormfold collective` */
function drawSizeCurves(result) {
  const sizes = result.sizes?.sort((a, b) => a.bytes - b.bytes) ?? [
    { ...result, bytes: result.config.bytes ?? 0, algorithms: [result] },
  ];
  const rows = sizes.flatMap(({ bytes, lower_bound_cycles, algorithms }) =>
    algorithms
      .filter(({ cycles }) => cycles !== null)
      .map(({ algorithm, cycles }) => ({ bytes, algorithm, cycles, lower_bound_cycles })),
  );
  if (rows.length === 0) return;

  const size = sizeAxis(rows);
  const algorithms = d3
    .nest()
    .key((row) => row.algorithm)
    .entries(rows)
    .map(({ key, values }, i) => ({
      name: key,
      points: values.map((row) => [row.bytes, row.cycles]),
      ...(key === "offload" ? { colour: RED, width: 3 } : { colour: COLOURS[i % COLOURS.length] }),
    }));
  const bounds =
    sizes.length > 1
      ? rows.map((row) => [row.bytes, row.lower_bound_cycles])
      : levelAt(size, rows[0].lower_bound_cycles);
  drawPlot(
    addFigure("#curves", {
      id: "sizes",
      title: "Cycles against size",
      height: PLOT.height,
      rows,
      caption:
        "From the first call to the last return. No algorithm can beat the lower bound." +
        (result.sizes ? "" : " For every algorithm and more sizes, run wormfold compare."),
    }),
    size,
    cyclesAxis(rows.flatMap((row) => [row.cycles, row.lower_bound_cycles])),
    [...algorithms, { name: "lower bound", colour: INK, dash: DASHED, points: bounds }],
  );
  drawSpeedUp(sizes);
}
