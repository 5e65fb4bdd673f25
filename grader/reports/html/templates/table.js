// Sorts and searches the student table. Only a screenful or so is laid out, however large the class.
const body = document.querySelector("tbody");
const search = document.querySelector("#tools input");
const status = document.querySelector("#tools output");
const showAll = document.querySelector("#all");
const headings = [...document.querySelectorAll("thead th")];
const folds = [...document.querySelectorAll("details")];
const collator = new Intl.Collator(undefined, { numeric: true });
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
// These find the students who are so, and not a name or a mistake with the same letters in it.
const states = new Set(["late", "extension", "pending", "recheck", "excused", "final"]);

const rows = [...body.rows].map((element) => {
  const cells = [...element.cells].map((cell) => cell.dataset.order ?? cell.textContent.trim());
  return { element, cells, text: plain(element.textContent), is: element.dataset.is.split(" ") };
});
// The history keeps this, so that Back finds the page as it was left.
const view = history.state ?? { search: "", column: null, sign: 1, limit: 200, open: [] };
const remember = () => history.replaceState(view, "");

function show() {
  const words = plain(view.search).split(/\s+/);
  const has = (row, word) => (states.has(word) ? row.is : row.text).includes(word);
  const found = rows.filter((row) => words.every((word) => has(row, word)));
  body.replaceChildren(...found.slice(0, view.limit).map((row) => row.element));
  status.value = `Showing ${body.rows.length} of ${found.length}`;
  showAll.hidden = found.length <= view.limit;
  remember();
}

function sort({ column, sign }) {
  const numeric = headings[column].classList.contains("number");
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  rows.sort(({ cells: { [column]: a, 0: first } }, { cells: { [column]: b, 0: second } }) => {
    // "pending" and "not graded" are not low scores, so they come last either way.
    const order = numeric ? isNaN(a) - isNaN(b) || sign * (a - b) : sign * collator.compare(a, b);
    return order || collator.compare(a, b) || collator.compare(first, second);
  });
}

headings.forEach((heading, column) => {
  heading.querySelector("button").addEventListener("click", () => {
    view.sign = view.column === column ? -view.sign : 1;
    view.column = column;
    sort(view);
    show();
  });
});
search.addEventListener("input", () => {
  view.search = search.value;
  show();
});
showAll.addEventListener("click", () => {
  const next = view.limit;
  view.limit = Infinity;
  show();
  body.rows[next].querySelector("a").focus();
});
for (const n of view.open) if (folds[n]) folds[n].open = true;
for (const fold of folds) {
  fold.addEventListener("toggle", () => {
    view.open = [...folds.keys()].filter((n) => folds[n].open);
    remember();
  });
}

search.value = view.search;
if (headings[view.column]) sort(view);
document.querySelector("#tools").hidden = false;
show();
body.classList.add("ready");
