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
// A field's default value is the last that was sent or received.
const isUnsaved = (field) => field.value !== field.defaultValue;
const fill = (field, text) => (field.value = field.defaultValue = text);
let waiting = [];

// `typed` says what to give back if it is refused: a `comment`, or the item's form.
async function enqueue(run, typed = {}) {
  if (waiting.push({ run, ...typed }) > 1) return;
  document.body.ariaBusy = "true";
  one("#said").textContent = "";
  try {
    for (; waiting.length; waiting.shift()) await waiting[0].run();
  } catch (error) {
    refuse(error);
    waiting = waiting.slice(0, 1);
    await show(student()).catch(() => {});
    waiting = [];
  }
  for (const field of [points, comment]) if (!isUnsaved(field)) fill(field, answer()[field.id] ?? "");
  document.body.ariaBusy = null;
}

// Everything stops until the marker has read why, since their later keys counted on this one.
function refuse(error) {
  const texts = [...waiting.map((turn) => turn.comment), isUnsaved(comment) && comment.value];
  const text = texts.filter(Boolean).join("\n");
  fill(points, "");
  fill(comment, "");
  one("#cause").textContent = error.message + (waiting[1] ? " The keys after it were ignored." : "");
  one("#unsaved").hidden = !text;
  one("#unsaved textarea").value = text;
  if (waiting.some((turn) => turn.isItem)) editor.showModal();
  refusal.showModal();
  (text ? one("#unsaved textarea") : refusal).focus();
}

async function show(student, move) {
  const query = new URLSearchParams({ question, ...(student && { student }), ...(move && { move }) });
  const fresh = (await get(`answer?${query}`)).querySelector("#answer");
  if (!fresh) return location.reload(); // the app asks who is marking
  one("#answer").replaceWith(fresh);
  writeups.show(answer().writeups, answer().upcoming);
}

async function go(to, move) {
  const before = student();
  await show(to, move);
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
  if (isUnsaved(points)) {
    const typed = fill(points, points.value);
    enqueue(() => save("mark", { points: typed }));
  }
  if (isUnsaved(comment)) {
    const [wasEmpty, typed] = [!comment.defaultValue, fill(comment, comment.value)];
    // It was typed before this student's own comment had arrived, so it does not replace that.
    const whole = () => (wasEmpty ? `${answer().comment}\n${typed}` : typed);
    enqueue(() => save("mark", { comment: whole() }), { comment: typed });
  }
}

// What is typed from now on is for the student who is yet to come.
function leave(run) {
  saveFields();
  fill(points, "");
  fill(comment, "");
  enqueue(run);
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
  if (target === points || target === comment) target.value = target.defaultValue;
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
  if (item) enqueue(() => save("mark", { item }));
  else if (control.dataset.edit) edit(control.dataset);
  else commands[key]?.();
});

for (const field of [points, comment]) field.addEventListener("blur", saveFields);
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
  comment.focus();
});
addEventListener("popstate", () => {
  const to = studentInAddress();
  leave(() => show(to));
});
addEventListener("beforeunload", (event) => {
  if (waiting.length || [points, comment].some(isUnsaved) || editor.open) event.preventDefault();
});

writeups.pane.focus();
enqueue(() => go(studentInAddress()));
