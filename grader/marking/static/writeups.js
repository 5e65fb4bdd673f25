// The pane with a student's files. The next student's are fetched and drawn ahead of time.
import { get } from "./requests.js";

export const pane = document.querySelector("#writeups");
// The question being marked, then those before it.
const questions = JSON.parse(document.querySelector("main").dataset.questions);
let fetched = new Map();
let showing;

function startIn(content) {
  const starts = [...content.querySelectorAll("[data-question]")];
  return questions.map((id) => starts.find((start) => start.dataset.question === id)).find(Boolean);
}

async function prepare(address) {
  const content = await get(address);
  for (const start of content.querySelectorAll("[data-top]")) {
    start.style.top = `${start.dataset.top * 100}%`;
  }
  const start = startIn(content);
  start?.classList.toggle("here", start.dataset.question === questions[0]);
  const pictures = [...content.querySelectorAll(".page img")];
  const first = Math.max(0, pictures.indexOf(start?.parentNode.querySelector("img")));
  for (const picture of pictures.slice(first, first + 2)) picture.loading = "eager";
  pictures.forEach(watch);
  return content;
}

function watch(picture) {
  picture.addEventListener("error", () => {
    picture.replaceWith(notice(`${picture.alt} could not be drawn. Download the file to read it.`));
  });
}

function notice(text) {
  return Object.assign(document.createElement("p"), { className: "notice", textContent: text });
}

function contentAt(address) {
  return fetched.get(address) ?? prepare(address).catch((error) => notice(error.message));
}

export async function show(address, upcoming) {
  const content = contentAt(address);
  fetched = new Map([[address, content], ...[...fetched].filter(([key]) => key === upcoming)]);
  if (address !== showing) {
    showing = address;
    pane.replaceChildren(); // one student's work never stands beside another's mark
    const arrived = await content;
    if (address !== showing) return;
    pane.replaceChildren(arrived);
    // A scan has no headings. Where the marker last read it is just above the next answer.
    pane.scrollTop = sessionStorage.getItem(address) ?? 0;
    startIn(arrived)?.scrollIntoView({ block: "start" });
  }
  if (upcoming) fetched.set(upcoming, contentAt(upcoming));
}

pane.addEventListener("scroll", () => {
  if (pane.firstChild) sessionStorage.setItem(showing, pane.scrollTop);
});

pane.addEventListener("toggle", async ({ target }) => {
  if (!target.dataset.content || target.children.length > 1) return;
  target.append(await contentAt(target.dataset.content));
}, true);
