// A chart's frame, and saving it. Charts are styled by attributes, so a saved one looks the same.

const WIDTH = 640;
const INK = "#1d2430";
const FAINT = "#d9dee6";
const RED = "#d62728";
/** Without red, which is kept for offload. */
const COLOURS = [...d3.scale.category10().range(), ...d3.scale.category20b().range()].filter(
  (colour) => colour !== RED,
);

/** @param {number} value */
const formatNumber = (value) =>
  value.toLocaleString(
    "en",
    Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 },
  );

/** @param {string} name @param {string} type @param {string} text */
function save(name, type, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
}

/**
 * A spreadsheet would run text that starts like a formula, and some split at semicolons and tabs.
 * @param {*} cell
 */
function csvCell(cell) {
  const plain = String(cell ?? "");
  const isFormula = /^[=+\-@\t\r\n ]/.test(plain) && !Number.isFinite(+plain);
  const text = isFormula ? `'${plain}` : plain;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Object[]} rows */
const toCsv = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)]
    .map((cells) => `${cells.map(csvCell).join(",")}\n`)
    .join("");

/**
 * Adds an empty chart, with buttons that save it and its rows. Returns its SVG.
 * @param {string} section
 * @param {{id: string, title: string, caption: string, height: number, rows: Object[]}} about
 */
function addFigure(section, { id, title, caption, height, rows }) {
  const figure = d3.select(section).append("figure").attr("id", id);
  const svg = figure.append("svg").attr({
    viewBox: `0 0 ${WIDTH} ${height}`,
    width: WIDTH,
    height,
    role: "img",
    "aria-label": title,
    "font-family": "sans-serif",
    "font-size": 12,
    fill: INK,
  });
  svg.append("rect").attr({ width: WIDTH, height, fill: "white" });
  svg.append("text").attr({ x: 4, y: 18, "font-size": 15, "font-weight": "bold" }).text(title);
  figure.append("figcaption").text(caption);
  figure
    .append("button")
    .text("Save SVG")
    .on("click", () =>
      save(`${id}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(svg.node())),
    );
  figure
    .append("button")
    .text("Save CSV")
    .on("click", () => save(`${id}.csv`, "text/csv", toCsv(rows)));
  return svg;
}

/** @param {Object} svg @param {Function} axis @param {number} x @param {number} y */
function drawAxis(svg, axis, x, y) {
  const drawn = svg.append("g").attr("transform", `translate(${x},${y})`).call(axis);
  drawn.selectAll("line").attr("stroke", FAINT);
  drawn.select("path").remove();
}
