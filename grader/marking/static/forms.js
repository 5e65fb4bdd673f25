// Saves a form without leaving the page, so that a refusal loses nothing that was typed.
import { get, post } from "./requests.js";

async function showAgain(form) {
  if ("reload" in form.dataset) return location.reload();
  const page = await get(location.href);
  const fresh = (old) => page.querySelector(`#${CSS.escape(old.id)}`);
  for (const old of document.querySelectorAll("[data-live]")) old.replaceWith(fresh(old));
  const [saved, hadFocus] = [fresh(form), form.contains(document.activeElement)];
  if (form.classList.contains("unsaved")) { // the marker has typed on
    form.elements.seen.value = saved.elements.seen.value;
    return;
  }
  form.replaceWith(saved);
  saved.querySelector("output").value = "Saved.";
  if (hadFocus) saved.querySelector("button").focus({ preventScroll: true });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.to) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const wasUnsaved = form.classList.contains("unsaved");
  form.classList.remove("unsaved");
  try {
    await post(form.dataset.to, new FormData(form));
    await showAgain(form).catch(() => location.reload());
  } catch (error) {
    // A clash names one change. A form for many may have met more, so it is not sent again.
    const isStale = error.seen && "reload" in form.dataset;
    if (error.seen && !isStale) form.elements.seen.value = error.seen;
    const value = `Not saved. ${error.message}${isStale ? " Load the page again to see it." : ""}`;
    Object.assign(form.querySelector("output") ?? {}, { value, className: "alert" });
    if (wasUnsaved && !isStale) form.classList.add("unsaved");
  }
  form.ariaBusy = null;
});

document.addEventListener("input", ({ target }) => {
  if (!target.form?.id || !target.form.dataset.to) return;
  target.form.classList.add("unsaved");
  Object.assign(target.form.querySelector("output"), { value: "", className: "" });
});

addEventListener("beforeunload", (event) => {
  if (document.querySelector("form.unsaved")) event.preventDefault();
});
