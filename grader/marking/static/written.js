// Marking one question by keyboard. Each key waits its turn, so none is lost to a slow connection.
import { get, post } from "./requests.js";
import * as writeups from "./writeups.js";

const question = new URLSearchParams(location.search).get("question");
const editor = document.querySelector("#editor");
const said = document.querySelector("#said");
const fields = [...document.querySelectorAll("#points, #comment")];
const answer = () => document.querySelector("#answer");
const student = () => answer().dataset.student && decodeURIComponent(answer().dataset.student);
const studentInAddress = () => new URLSearchParams(location.search).get("student");
// A field's default value is the last that was sent or received.
const isUnsaved = (field) => field.value !== field.defaultValue;
const fill = (field, text) => (field.value = field.defaultValue = text);
let waiting = [];

function say(text, kind = "") {
  Object.assign(said, { textContent: text, className: kind });
}

async function enqueue(action) {
  if (waiting.push(action) > 1) return;
  document.body.ariaBusy = "true";
  say("");
  try {
    for (; waiting.length; waiting.shift()) await waiting[0]();
  } catch (error) {
    say(error.message + (waiting[1] ? " The keys after it were ignored." : ""), "alert");
    await show(student()).catch(() => {});
    // What was typed since stays in its field. No later key acts on what was not expected.
    for (const action of waiting) action.restore?.();
    waiting = [];
  }
  document.body.ariaBusy = null;
}

async function show(student, move) {
  const query = new URLSearchParams({ question, ...(student && { student }), ...(move && { move }) });
  const fresh = (await get(`answer?${query}`)).querySelector("#answer");
  if (!fresh) return location.reload(); // the app asks who is marking
  answer().replaceWith(fresh);
  for (const field of fields) if (!isUnsaved(field)) fill(field, fresh.dataset[field.id]);
  writeups.show(fresh.dataset.writeups, fresh.dataset.upcoming);
}

async function go(to, move) {
  const before = student();
  await show(to, move);
  if (student() === studentInAddress()) return;
  const address = `?${new URLSearchParams({ question, student: student() })}`;
  history[before ? "pushState" : "replaceState"](null, "", address);
}

async function send(to, values) {
  const { seen, shown } = answer().dataset;
  try {
    return await post(to, { question, seen, shown, ...values });
  } catch (error) {
    throw Object.assign(error, { message: `Not saved. ${error.message}` });
  }
}

async function save(to, values) {
  await send(to, values);
  await show(student());
}

function saveFields() {
  for (const field of fields.filter(isUnsaved)) {
    const [before, typed] = [field.defaultValue, field.value];
    const restore = () => Object.assign(field, { defaultValue: before, value: typed });
    fill(field, typed);
    enqueue(Object.assign(() => save("mark", { [field.id]: typed }), { restore }));
  }
}

function move(direction) {
  for (const field of fields) fill(field, "");
  enqueue(() => go(student(), direction));
}

async function undo() {
  const reply = await post("undo", { question });
  await go(reply.student || student());
  say(reply.said);
}

// `find` waits its turn too, since the rubric is drawn anew after each key.
function toggle(find) {
  enqueue(async () => find() && save("mark", { item: find() }));
}

function edit({ edit = "", deduct = "", comment = "", uses } = {}) {
  Object.assign(editor.dataset, { id: edit, seen: edit && answer().dataset.seen });
  editor.elements.deduct.value = deduct;
  editor.elements.comment.value = comment;
  editor.elements.remove.hidden = !edit;
  document.querySelector("#reach").textContent = edit
    ? `Students who have it, and change with it: ${uses}`
    : "This student gets the new item.";
  editor.hidden = false;
  editor.elements.deduct.select();
}

function saveItem(more) {
  const { id, seen } = editor.dataset;
  const values = { id, ...(seen && { seen }), ...Object.fromEntries(new FormData(editor)), ...more };
  const action = () => save("item", values).catch((error) => {
    if (id && error.seen) editor.dataset.seen = error.seen;
    throw error;
  });
  closeEditor();
  enqueue(Object.assign(action, { restore: () => (editor.hidden = false) }));
}

function closeEditor() {
  editor.hidden = true;
  writeups.pane.focus();
}

const commands = {
  Enter: () => move("unmarked"),
  ArrowRight: () => move("next"),
  ArrowLeft: () => move("previous"),
  a: () => edit(),
  c: () => document.querySelector("#comment").focus(),
  p: () => document.querySelector("#points").select(),
  u: () => enqueue(undo),
  k: () => enqueue(() => answer().querySelector("[data-key=k]") && save("keep", { kind: "mark" })),
};
for (const digit of "0123456789") {
  commands[digit] = () => toggle(() => answer().querySelector(`[data-key="${digit}"]`)?.dataset.item);
}

function keyWhileTyping(event) {
  const { key, target } = event;
  if (key !== "Escape" && (key !== "Enter" || event.shiftKey || event.isComposing)) return;
  event.preventDefault();
  if (target.form !== editor) {
    if (key === "Escape") fill(target, answer().dataset[target.id]);
    saveFields();
    writeups.pane.focus();
  } else if (key === "Escape") closeEditor();
  else if (!editor.elements.comment.value) editor.elements.comment.focus();
  else saveItem();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea")) return keyWhileTyping(event);
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  // By its place, since some keyboards have the digits on Shift.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key;
  const command = commands[key] ?? commands[key.toLowerCase()];
  if (!command) return;
  event.preventDefault();
  if (event.repeat) return;
  if (!"cp".includes(key)) saveFields(); // those two lead back to what was refused
  command();
});

document.querySelector("main").addEventListener("click", (event) => {
  const control = event.target.closest("a, button, summary");
  if (!control || control.form === editor) return;
  if (event.detail) writeups.pane.focus(); // or Enter would press it again
  saveFields();
  const { item, key } = control.dataset;
  if (item) toggle(() => item);
  else if (control.dataset.edit) edit(control.dataset);
  else commands[key]?.();
});

for (const field of fields) field.addEventListener("change", saveFields);
editor.addEventListener("submit", (event) => {
  event.preventDefault();
  saveItem();
});
editor.elements.cancel.addEventListener("click", closeEditor);
editor.elements.remove.addEventListener("click", () => saveItem({ remove: "" }));
addEventListener("popstate", () => {
  const to = studentInAddress();
  saveFields();
  enqueue(() => show(to));
});
addEventListener("beforeunload", (event) => {
  if (waiting.length || fields.some(isUnsaved) || !editor.hidden) event.preventDefault();
});

writeups.pane.focus();
enqueue(() => go(studentInAddress()));
