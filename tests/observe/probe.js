// Runs at the end of a report, and adds what it finds to the page as lines of text.
"use strict";

/** @param {string} line */
const found = (line) => document.body.append(`\nfound: ${line}\n`);

/** @param {Element} svg */
const partsOf = (svg) =>
  ["node", "link", "branch", "series"]
    .map((part) => `${svg.querySelectorAll(`.${part}`).length} ${part}`)
    .filter((count) => !count.startsWith("0 "))
    .join(", ");

// Takes the place of the browser's download, which would end after the page has been read.
let savedText = "";
window.Blob = class extends Blob {
  constructor(parts, options) {
    super(parts, options);
    savedText = parts.join("");
  }
};
HTMLAnchorElement.prototype.click = function () {
  const name = this.download;
  if (name.endsWith(".svg")) {
    const file = new DOMParser().parseFromString(savedText, "image/svg+xml");
    found(`${name}: ${file.documentElement instanceof SVGElement ? partsOf(file) : "no SVG"}`);
    return;
  }
  const [columns, ...rows] = d3.csv.parseRows(savedText);
  found(`${name}: ${rows.length} rows of ${columns}`);
  found(`${name}: ${d3.sum(rows, (row) => row[columns.indexOf("flits")])} flits`);
};

found(`cells ${toCsv([{ a: "-1", b: "=A1", c: 'x;=B1"', d: null, e: -0.5 }]).split("\n")[1]}`);
found(`title ${document.title}`);
found(`error ${document.getElementById("error").innerText}`);
found(`${document.querySelectorAll("[src], [href]").length} elements that name a file`);
const drawn = document.querySelector("main").innerHTML;
found(`${drawn.match(/NaN|undefined|Infinity/g)?.length ?? 0} bad numbers`);
for (const row of document.querySelectorAll("#config dl div")) {
  found(`config ${row.firstChild.textContent} ${row.lastChild.textContent}`);
}
for (const figure of document.querySelectorAll("figure")) {
  found(`${figure.id}: ${partsOf(figure)}`);
  found(`${figure.id}: ${figure.querySelectorAll(".node circle:not([fill=white])").length} marked`);
  for (const button of figure.querySelectorAll("button")) button.click();
}

const heatMapTitle = () => document.querySelector("#links svg").getAttribute("aria-label");
const runChoice = document.querySelector("select");
if (runChoice) {
  found(`shown ${heatMapTitle()}`);
  runChoice.selectedIndex = 0;
  runChoice.dispatchEvent(new Event("change"));
  found(`after choosing, ${heatMapTitle()}`);
}
