// Forms are sent in the background, so that a refusal leaves all that was typed in place.
import { ask, swap, toast } from "./server.js";
import { goTo } from "./typed.js";

const sending = new WeakSet();

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  event.preventDefault();
  if (sending.has(form) || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const button = event.submitter;
  report(form, button, "");
  setSending(form, button, true);
  try {
    await send(form, button);
  } catch (error) {
    report(form, button, error.version === undefined ? error.message : askAgain(form, button, error));
    form.querySelector("p.form-error")?.classList.toggle("question", error.version !== undefined);
  } finally {
    setSending(form, button, false);
  }
});

// The second half of a double click may come after the answer to the first.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.type === "submit") event.preventDefault();
});

async function send(form, button) {
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const answer = await ask(address, { method: "POST", body: new FormData(form, button) });
  if (answer.html) {
    swap(answer.html).dispatchEvent(new CustomEvent("sent", { bubbles: true, detail: button }));
  } else {
    await goTo(answer.location, form, answer.isRefusal);
  }
}

// The refusal shows what would be lost, so the form has now seen that.
function askAgain(form, button, { message, version }) {
  const field = form.querySelector("[name=version]");
  field.value = version;
  // Or a page that updates itself would take it back.
  field.dataset.keep = "";
  const name = (button ?? form.querySelector("button")).firstChild.textContent;
  return `${message}\n\nPress “${name}” again to go ahead.`;
}

function setSending(form, button, isSending) {
  if (isSending) sending.add(form);
  else sending.delete(form);
  button?.classList.toggle("busy", isSending);
  // The answer may replace the boxes, and with them anything typed meanwhile.
  for (const box of form.querySelectorAll("textarea")) box.readOnly = isSending;
}

function report(form, button, message) {
  const result = document.getElementById(button?.dataset.result);
  const place = result ?? form.querySelector("p.form-error");
  toast(place ? "" : message);
  if (!place) return;
  place.classList.add("form-error");
  place.textContent = message;
  if (message) place.scrollIntoView({ block: "nearest" });
}
