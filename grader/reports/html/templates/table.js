// Sorts and searches the student table. Only a screenful or so is laid out, however large the class.
const body = document.querySelector("tbody");
const search = document.querySelector("#tools input");
const status = document.querySelector("#tools output");
const showAll = document.querySelector("#all");
const headings = [...document.querySelectorAll("thead th")];
const collator = new Intl.Collator(undefined, { numeric: true });
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const rows = [...body.rows].map((element) => {
  const cells = [...element.cells].map((cell) => cell.textContent.trim());
  return { element, cells, text: plain(cells.join(" ")) };
});
let limit = 200;

function show() {
  const words = plain(search.value).split(/\s+/);
  const found = rows.filter((row) => words.every((word) => row.text.includes(word)));
  body.replaceChildren(...found.slice(0, limit).map((row) => row.element));
  status.value = `Showing ${body.rows.length} of ${found.length}`;
  showAll.hidden = found.length <= limit;
}

function sortBy(heading, column) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  const numeric = heading.classList.contains("number");
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  rows.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) => {
    if (!numeric) return sign * collator.compare(a, b);
    // "pending" and "not graded" are not low scores, so they come last either way.
    return isNaN(a) - isNaN(b) || sign * (a - b) || collator.compare(a, b);
  });
  show();
}

headings.forEach((heading, column) => {
  heading.querySelector("button").addEventListener("click", () => sortBy(heading, column));
});
search.addEventListener("input", show);
showAll.addEventListener("click", () => {
  const next = limit;
  limit = Infinity;
  show();
  body.rows[next].querySelector("a").focus();
});
document.querySelector("#tools").hidden = false;
show();
body.classList.add("ready");
