// The topology, with its links by load and with the collective's trees.

const HEAT = ["#fee9b0", "#fdae4b", "#e8552d", "#a3123a", "#3d0a3f"];

/**
 * @typedef {{name: string, topology: string, radices: number[], cycles: number,
 *            links: number[][], rules: Array[]}} Run
 * @typedef {{from: number, to: number, port: number, dimension: number, flits: number}} Link
 */

/** @param {Run} run @returns {Link[]} */
const linksOf = (run) =>
  run.links.map(([from, to, port, flits]) => ({
    from,
    to,
    port,
    dimension: run.topology.startsWith("hypercube") ? port : port >> 1,
    flits,
  }));

/**
 * Places the nodes in cells of a grid, x across and y down. Further dimensions repeat that plane
 * across and down; a hypercube's low bits run across, and its high bits down.
 * @param {Run} run @returns {number[][]}
 */
function cellsOf({ topology, radices }) {
  const count = radices.reduce((product, radix) => product * radix, 1);
  const [kx, ky = 1, kz = 1] = radices;
  return d3.range(count).map((node) => {
    if (topology.startsWith("hypercube")) {
      const columns = 2 ** Math.ceil(radices.length / 2);
      return [node % columns, Math.floor(node / columns)];
    }
    if (radices.length === 1 && count > 8) {
      const angle = (2 * Math.PI * node) / count;
      return [1 + Math.sin(angle), 1 - Math.cos(angle)].map(
        (part) => (part * count) / (2 * Math.PI),
      );
    }
    const plane = Math.floor(node / (kx * ky));
    const across = radices.length === 3 ? Math.ceil(Math.sqrt(kz)) : kz;
    return [
      (node % kx) + (kx + 1) * (plane % across),
      (Math.floor(node / kx) % ky) + (ky + 1) * Math.floor(plane / across),
    ];
  });
}

class Layout {
  /** @param {Run} run */
  constructor(run) {
    const cells = cellsOf(run);
    const [columns, rows] = [0, 1].map((axis) => d3.max(cells, (cell) => cell[axis]) + 1.4);
    const top = 30;
    this.cell = Math.min(110, WIDTH / columns, 560 / rows);
    this.height = top + rows * this.cell;
    // Lines as thin as a large network's cells would lose their colour.
    this.pen = Math.max(this.cell, Math.min(40, this.cell * 2.5));
    this.radius = this.cell * 0.19;
    this.places = cells.map(([x, y]) => [
      (WIDTH - columns * this.cell) / 2 + (x + 0.7) * this.cell,
      top + (y + 0.7) * this.cell,
    ]);
    this.hasPlanes = !run.topology.startsWith("hypercube");
    this.hasEdges =
      run.topology.startsWith("torus") && (run.radices.length > 1 || cells.length <= 8);
  }

  /**
   * A link keeps to the right of its way, and bends if it is long. One that wraps around a plane
   * leaves by one edge and comes in by the other, and one between planes is a slanting stub at each
   * end.
   * @param {Link} link @param {number} aside in pens
   */
  path({ from, to, port, dimension }, aside) {
    const [a, b] = [this.places[from], this.places[to]];
    const length = Math.hypot(b[0] - a[0], b[1] - a[1]);
    const sense = port % 2 === 0 ? 1 : -1;
    const slants = this.hasPlanes && dimension >= 2;
    const wraps = this.hasEdges && sense !== Math.sign(to - from);
    const [dx, dy] = slants
      ? [dimension === 2 ? 1 : -1, -1].map((part) => sense * part * Math.SQRT1_2)
      : [0, 1].map((axis) => ((wraps ? -1 : 1) * (b[axis] - a[axis])) / length);
    const at = ([x, y], ahead, right = aside * this.pen) =>
      `${(x + dx * ahead - dy * right).toFixed(2)},${(y + dy * ahead + dx * right).toFixed(2)}`;
    const [start, end] = [at(a, this.radius), at(b, -this.radius * 1.15)];
    const stub = this.cell * 0.55;
    if (slants || wraps) return `M${start}L${at(a, stub)}M${at(b, -stub)}L${end}`;
    if (length < this.cell * 1.01) return `M${start}L${end}`;
    const bend = this.cell * (0.3 + 0.55 * Math.min(1, length / this.cell / 5));
    return `M${start}Q${at(a, length / 2, bend)} ${end}`;
  }

  /** @param {Object} svg @param {Set<number>} marked */
  drawNodes(svg, marked = new Set()) {
    const nodes = svg
      .append("g")
      .selectAll("g")
      .data(this.places)
      .enter()
      .append("g")
      .attr("class", "node")
      .attr("transform", (place) => `translate(${place})`);
    nodes
      .append("circle")
      .attr({ r: this.radius, stroke: INK, "stroke-width": this.cell / 80 })
      .attr("fill", (_, node) => (marked.has(node) ? INK : "white"))
      .append("title")
      .text((_, node) => `node ${node}`);
    if (this.radius < 5) return;
    nodes
      .append("text")
      .text((_, node) => node)
      .attr({ "text-anchor": "middle", dy: "0.35em", "font-size": this.radius * 0.95 })
      .attr("fill", (_, node) => (marked.has(node) ? "white" : INK));
  }
}

/** @param {Object} svg @param {Function} colourOf @param {number} y */
function drawHeatKey(svg, colourOf, y) {
  const scale = d3.scale
    .linear()
    .domain(d3.extent(colourOf.domain()))
    .range([190, WIDTH - 190]);
  const gradient = svg.append("linearGradient").attr("id", "heat");
  gradient
    .selectAll("stop")
    .data(HEAT)
    .enter()
    .append("stop")
    .attr({ offset: (_, i) => i / (HEAT.length - 1), "stop-color": (colour) => colour });
  svg.append("rect").attr({ x: 190, y, width: WIDTH - 380, height: 10, fill: "url(#heat)" });
  svg
    .append("text")
    .attr({ x: 180, y: y + 9, "text-anchor": "end" })
    .text("flits a cycle");
  drawAxis(svg, d3.svg.axis().scale(scale).ticks(4).tickFormat(formatNumber), 0, y + 10);
}

/** @param {Run} run @param {(link: Link) => boolean} isShown */
function drawHeatMap(run, isShown) {
  const links = linksOf(run).map((link) => ({
    ...link,
    flits_per_cycle: link.flits / (run.cycles || 1),
  }));
  if (links.length === 0) return;
  const byLoad = [...links].sort((a, b) => a.flits - b.flits);
  const busiest = byLoad.at(-1);
  const layout = new Layout(run);
  const svg = addFigure("#network", {
    id: "links",
    title: `Load on each link${run.name && `: ${run.name}`}`,
    height: layout.height + 44,
    rows: links,
    caption:
      `Over ${formatNumber(run.cycles)} cycles. Flits keep to the right, and grey links ` +
      "carried none." +
      (busiest.flits === 0
        ? ""
        : ` The busiest, from node ${busiest.from} to ` +
          `node ${busiest.to}, carried ${formatNumber(busiest.flits)}.`),
  });
  const most = busiest.flits_per_cycle || 1;
  const colourOf = d3.scale
    .linear()
    .range(HEAT)
    .domain(HEAT.map((_, i) => (most * i) / (HEAT.length - 1)));
  svg
    .append("g")
    .attr("fill", "none")
    .selectAll("path")
    .data(byLoad.filter(isShown))
    .enter()
    .append("path")
    .attr("class", "link")
    .attr("d", (link) => layout.path(link, 0.065))
    .attr("stroke", (link) => (link.flits ? colourOf(link.flits_per_cycle) : FAINT))
    .attr(
      "stroke-width",
      (link) => layout.pen * (link.flits ? 0.03 + (0.04 * link.flits_per_cycle) / most : 0.015),
    )
    .append("title")
    .text((link) => `node ${link.from} to node ${link.to}: ${link.flits} flits`);
  layout.drawNodes(svg);
  drawHeatKey(svg, colourOf, layout.height + 6);
}

/**
 * What the collective flits show of the rules. A tree's branch joins two fold rules, and the fan
 * rules of its way back are left out. A scan's chain and a datagram's copies count as tree 0.
 * @param {Run} run
 */
function branchesOf(run) {
  const links = linksOf(run);
  const steps = run.rules.map(([link, from_rule, to_rule, scans]) => ({
    ...links[link],
    from_rule,
    to_rule,
    scans,
  }));
  const leadsUp = (step) => !step.scans && step.to_rule.startsWith("fold");
  const up = new Set(steps.filter(leadsUp).map(({ from, to }) => `${from} ${to}`));
  const leadsDown = (step) => !step.scans && !leadsUp(step) && up.has(`${step.to} ${step.from}`);

  const above = new Map(
    steps
      .filter(leadsUp)
      .map((step) => [`${step.from} ${step.from_rule}`, `${step.to} ${step.to_rule}`]),
  );
  const trees = new Map();
  const treeOf = (step) => {
    // Groups that use the same rules one after another may seem to form a loop.
    const seen = new Set();
    let rule = `${step.to} ${step.to_rule}`;
    for (; above.has(rule) && !seen.has(rule); rule = above.get(rule)) seen.add(rule);
    if (!trees.has(rule)) trees.set(rule, trees.size + 1);
    return trees.get(rule);
  };
  const branches = steps
    .filter((step) => !leadsDown(step))
    .map((step) => ({ tree: leadsUp(step) ? treeOf(step) : 0, ...step }));
  return { branches, tops: [...trees.keys()].map((rule) => parseInt(rule, 10)) };
}

/** @param {Run} run @param {(link: Link) => boolean} isShown */
function drawTrees(run, isShown) {
  const { branches, tops } = branchesOf(run);
  if (branches.length === 0) return;
  const layout = new Layout(run);
  const shapes = [
    ["", "tree"][tops.length] ?? "trees",
    branches.some(({ scans }) => scans) && "chain",
  ];
  const svg = addFigure("#network", {
    id: "tree",
    title: `The collective's ${shapes.filter(Boolean).join(" and ")}`,
    height: layout.height + 44,
    rows: branches,
    caption:
      "As its flits showed it on the links." +
      (tops.length
        ? " Operands join along the arrows up to a dark node, and results go back."
        : "") +
      (branches.some(({ tree }) => tree === 0) ? " Black arrows lead one way only." : ""),
  });
  const colours = [INK, ...COLOURS];
  const colourOf = ({ tree }) => (tree === 0 ? 0 : 1 + ((tree - 1) % COLOURS.length));
  svg
    .append("defs")
    .selectAll("marker")
    .data(colours)
    .enter()
    .append("marker")
    .attr({
      id: (_, i) => `arrow${i}`,
      viewBox: "0 -5 10 10",
      refX: 7,
      orient: "auto",
      markerWidth: 3.5,
      markerHeight: 3.5,
    })
    .append("path")
    .attr({ d: "M0,-5L10,0L0,5", fill: (colour) => colour });
  // Branches that share a link lie side by side.
  const aside = branches.every(({ tree }) => tree === 1) ? 0 : 0.055;
  const sharing = new Map();
  const asideOf = ({ from, port }) => {
    const before = sharing.get(`${from} ${port}`) ?? 0;
    sharing.set(`${from} ${port}`, before + 1);
    return aside + 0.08 * (before % 3);
  };
  svg
    .append("g")
    .attr({ fill: "none", stroke: "#e9ecf1", "stroke-width": layout.cell * 0.015 })
    .selectAll("path")
    .data(linksOf(run).filter(isShown))
    .enter()
    .append("path")
    .attr("d", (link) => layout.path(link, aside));
  svg
    .append("g")
    .attr({ fill: "none", "stroke-width": layout.pen * 0.045 })
    .selectAll("path")
    .data(branches.filter(isShown))
    .enter()
    .append("path")
    .attr("class", "branch")
    .attr("d", (branch) => layout.path(branch, asideOf(branch)))
    .attr("stroke", (branch) => colours[colourOf(branch)])
    .attr("marker-end", (branch) => `url(#arrow${colourOf(branch)})`)
    .append("title")
    .text(
      (branch) =>
        `node ${branch.from}, ${branch.from_rule} to node ${branch.to}, ${branch.to_rule}`,
    );
  layout.drawNodes(svg, new Set(tops));
}
