// Searching, sorting and small conveniences. The page reads in full without them.
"use strict";

const table = document.querySelector("#inputs table");
const body = table.tBodies[0];
const rows = [...body.rows];

function addSearch() {
  const box = document.querySelector(".search");
  const [field, count] = box.children;
  const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join("\n").toLowerCase());
  field.addEventListener("input", () => {
    const wanted = field.value.trim().toLowerCase();
    rows.forEach((row, index) => { row.hidden = !texts[index].includes(wanted); });
    count.value = wanted ? `${rows.filter((row) => !row.hidden).length} of ${rows.length} inputs match` : "";
  });
  box.hidden = false;
}

function sortBy(heading) {
  const isNumeric = heading.classList.contains("n");
  const order = heading.ariaSort === "ascending" || (!heading.ariaSort && isNumeric) ? "descending" : "ascending";
  const sign = order === "ascending" ? 1 : -1;
  const byText = new Intl.Collator("en", { numeric: true }).compare;
  // "<0.01%" belongs just below "0.01%".
  const value = (text) => parseFloat(text.replace(/[<>]/, "")) * (text[0] === "<" ? 0.5 : 1);
  const compare = isNumeric ? (a, b) => value(a) - value(b) : byText;
  const keyed = rows.map((row) => [row.cells[heading.cellIndex].textContent, row]);
  keyed.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b)); // empty cells stay last
  body.replaceChildren(...keyed.map(([, row]) => row));
  for (const other of heading.parentElement.cells) other.ariaSort = other === heading ? order : null;
}

function addSorting() {
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => sortBy(heading));
  }
  table.classList.add("sortable");
}

// The picture is its own download, so that the page holds it only once.
function addPictureDownloads() {
  for (const link of document.querySelectorAll("a.png")) {
    link.href = link.closest("figure").querySelector("img").src;
    link.hidden = false;
  }
}

function unfoldForPrint() {
  let folded = [];
  addEventListener("beforeprint", () => {
    folded = [...document.querySelectorAll("details:not([open])")];
    for (const details of folded) details.open = true;
  });
  addEventListener("afterprint", () => { for (const details of folded) details.open = false; });
}

// Not every browser opens the fold that a link points into.
function unfoldOnLinks() {
  for (const link of document.querySelectorAll(".shares a")) {
    link.addEventListener("click", () => { document.querySelector(link.hash).closest("details").open = true; });
  }
}

addSearch();
addSorting();
addPictureDownloads();
unfoldForPrint();
unfoldOnLinks();
