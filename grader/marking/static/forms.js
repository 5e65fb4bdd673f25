// Saves a form without leaving the page, so that a refusal loses nothing that was typed.
import { get, post } from "./requests.js";

async function showAgain(form) {
  if ("reload" in form.dataset) return location.reload();
  const page = await get(location.href);
  for (const old of [form, ...document.querySelectorAll("[data-live]")]) {
    const fresh = page.querySelector(`#${CSS.escape(old.id)}`);
    if (!fresh) return location.reload();
    old.replaceWith(fresh);
  }
  const saved = document.getElementById(form.id);
  saved.querySelector("output").value = "Saved.";
  saved.querySelector("button").focus({ preventScroll: true });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.to) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const output = form.querySelector("output") ?? {};
  try {
    await post(form.dataset.to, new FormData(form));
  } catch (error) {
    Object.assign(output, { value: `Not saved. ${error.message}`, className: "alert" });
    if (error.seen && form.elements.seen) form.elements.seen.value = error.seen;
    form.ariaBusy = null;
    return;
  }
  form.classList.remove("unsaved");
  await showAgain(form).catch(() => location.reload());
});

document.addEventListener("input", ({ target }) => {
  if (!target.form?.id || !target.form.dataset.to) return;
  target.form.classList.add("unsaved");
  Object.assign(target.form.querySelector("output"), { value: "", className: "" });
});

addEventListener("beforeunload", (event) => {
  if (document.querySelector("form.unsaved")) event.preventDefault();
});
