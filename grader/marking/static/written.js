// Marking one question by keyboard. Each key waits its turn, so none is lost to a slow connection.
import { get, post } from "./requests.js";
import * as writeups from "./writeups.js";

const one = (selector) => document.querySelector(selector);
const question = new URLSearchParams(location.search).get("question");
const [points, comment, editor, refusal] = ["#points", "#comment", "#editor", "#refusal"].map(one);
const itemForm = editor.querySelector("form");
const answer = () => one("#answer").dataset;
const student = () => answer().student && decodeURIComponent(answer().student);
const studentInAddress = () => new URLSearchParams(location.search).get("student");
const unsaved = new Set(); // of the two fields
let waiting = [];
let unshown = ""; // the student's comment, while the field holds only what was typed ahead of it
let released; // a promise, from when the mouse goes down on the rubric

function fill(field, text) {
  unsaved.delete(field);
  return (field.value = field.defaultValue = text);
}

// `about` says what a refusal must give back: a `comment` or an item's form, and if it `isMove`.
async function enqueue(run, about = {}) {
  if (waiting.push({ run, ...about }) > 1) return;
  document.body.ariaBusy = "true";
  one("#said").textContent = "";
  for (; waiting.length; waiting.shift()) {
    try {
      await waiting[0].run();
    } catch (error) {
      refuse(error, waiting.slice());
      waiting.length = 1;
      await go(student()).catch(() => {});
    }
  }
  if (!unsaved.has(points)) fill(points, answer().points ?? "");
  if (!unsaved.has(comment)) {
    fill(comment, answer().comment ?? "");
    unshown = "";
  }
  document.body.ariaBusy = null;
}

// Everything stops until the marker has read why, since their later keys counted on this one.
function refuse(error, turns) {
  one("#cause").textContent = error.message + (turns[1] ? " The keys after it were ignored." : "");
  if (unsaved.has(comment)) turns.push({ comment: comment.value });
  const texts = turns.map((turn) => turn.comment).filter(Boolean);
  const last = turns.findLastIndex((turn) => turn.comment);
  one("#unsaved").hidden = !texts.length;
  one("#unsaved textarea").value = texts.join("\n\n");
  one("#unsaved button").hidden = turns.slice(0, last).some((turn) => turn.isMove); // not theirs
  fill(points, "");
  fill(comment, "");
  if (turns.some((turn) => turn.isItem)) editor.showModal();
  refusal.showModal();
  (texts.length ? one("#unsaved textarea") : refusal).focus();
}

async function show(student, move) {
  const query = new URLSearchParams({ question, ...(student && { student }), ...(move && { move }) });
  const fresh = (await get(`answer?${query}`)).querySelector("#answer");
  if (!fresh) return location.reload(); // the app asks who is marking
  await released; // a button that is replaced while it is pressed gives no click
  one("#answer").replaceWith(fresh);
  writeups.show(answer().writeups, answer().upcoming);
}

async function go(to, move) {
  const before = student();
  await show(to, move);
  unshown = answer().comment;
  if (student() === studentInAddress()) return;
  const address = `?${new URLSearchParams({ question, student: student() })}`;
  history[before ? "pushState" : "replaceState"](null, "", address);
}

async function save(to, values) {
  const { seen, shown } = answer();
  await post(to, { question, seen, shown, ...values }).catch((error) => {
    throw Object.assign(error, { message: `Not saved. ${error.message}` });
  });
  await show(student());
}

function saveFields() {
  if (unsaved.has(points)) {
    const typed = fill(points, points.value);
    enqueue(() => save("mark", { points: typed }));
  }
  if (unsaved.has(comment)) {
    const typed = fill(comment, comment.value);
    enqueue(() => save("mark", { comment: `${unshown}\n${typed}` }), { comment: typed });
  }
}

// What is typed from now on is for the student who is yet to come.
function leave(run) {
  saveFields();
  fill(points, "");
  fill(comment, "");
  enqueue(run, { isMove: true });
}

async function undo() {
  const reply = await post("undo", { question });
  await go(reply.student || student());
  one("#said").textContent = reply.said;
}

function edit({ edit = "", deduct = "", comment = "", uses } = {}) {
  Object.assign(editor.dataset, { id: edit, seen: edit && answer().seen });
  itemForm.deduct.value = deduct;
  itemForm.comment.value = comment;
  itemForm.drop.hidden = !edit;
  one("#reach").textContent = edit ? `Students who have it: ${uses}` : "This student gets it.";
  editor.showModal();
  itemForm.deduct.select();
}

function saveItem(more) {
  const { id, seen } = editor.dataset;
  const values = { id, ...(seen && { seen }), ...Object.fromEntries(new FormData(itemForm)), ...more };
  const run = () => save("item", values).catch((error) => {
    if (id && error.seen) editor.dataset.seen = error.seen;
    throw error;
  });
  close(editor);
  enqueue(run, { isItem: true });
}

function close(dialog) {
  dialog.close();
  (editor.open ? itemForm.deduct : writeups.pane).focus();
}

const commands = {
  Enter: () => leave(() => go(student(), "unmarked")),
  ArrowRight: () => leave(() => go(student(), "next")),
  ArrowLeft: () => leave(() => go(student(), "previous")),
  u: () => leave(undo),
  a: () => edit(),
  c: () => comment.focus(),
  p: () => points.select(),
  k: () => enqueue(() => one("[data-key=k]") && save("keep", { kind: "mark" })),
};
for (const digit of "0123456789") {
  // The item is looked up in its turn too, since an earlier key may have added it.
  const item = () => one(`[data-key="${digit}"]`)?.dataset.item;
  commands[digit] = () => enqueue(() => item() && save("mark", { item: item() }));
}

function escape(target) {
  if (refusal.open || editor.open) return close(refusal.open ? refusal : editor);
  if (unsaved.has(target)) fill(target, target.defaultValue);
  writeups.pane.focus();
}

function enterInField() {
  if (!editor.open) {
    saveFields();
    writeups.pane.focus();
  } else if (itemForm.comment.value) saveItem();
  else itemForm.comment.focus();
}

function commandFor({ key, code, target, shiftKey }) {
  if (key === "Escape") return () => escape(target);
  if (refusal.open) return null;
  if (target.matches("input, textarea")) return key === "Enter" && !shiftKey && enterInField;
  if (editor.open || (key === "Enter" && target.matches("a, button, summary"))) return null;
  // A digit goes by its place, since some keyboards have them on Shift.
  return commands[code.match(/^Digit(\d)$/)?.[1] ?? key] ?? commands[key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
  const command = isPlain && commandFor(event);
  if (!command) return;
  event.preventDefault();
  if (!event.repeat) command();
});

one("main").addEventListener("click", (event) => {
  const control = event.target.closest("a, button, summary");
  if (!control) return;
  if (event.detail) writeups.pane.focus(); // or Enter would press it again
  saveFields();
  const { item, key } = control.dataset;
  const { shown } = answer(); // a click is for the student on the screen, whoever is to come
  if (item) enqueue(() => save("mark", { item, shown }));
  else if (control.dataset.edit) edit(control.dataset);
  else commands[key]?.();
});

one("aside").addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    document.onpointerup = document.onpointercancel = () => setTimeout(resolve);
    setTimeout(resolve, 1000); // a context menu takes the release for itself
  });
});

for (const field of [points, comment]) {
  field.addEventListener("input", () => unsaved.add(field));
  field.addEventListener("blur", saveFields);
}
itemForm.addEventListener("submit", (event) => {
  event.preventDefault();
  saveItem();
});
itemForm.drop.addEventListener("click", () => saveItem({ remove: "" }));
for (const button of document.querySelectorAll("dialog .close")) {
  button.addEventListener("click", () => close(button.closest("dialog")));
}
one("#unsaved button").addEventListener("click", () => {
  close(refusal);
  comment.value = `${comment.value}\n${one("#unsaved textarea").value}`.trim();
  unsaved.add(comment);
  comment.focus();
});
addEventListener("popstate", () => {
  const to = editor.open || refusal.open ? student() : studentInAddress();
  leave(() => go(to));
});
addEventListener("beforeunload", (event) => {
  if (waiting.length || unsaved.size || editor.open) event.preventDefault();
});

writeups.pane.focus();
enqueue(() => go(studentInAddress()));
