// Copy buttons, menus, and the checkboxes that select rows for a form.
import { toast } from "./server.js";

export function countSelected() {
  for (const form of document.querySelectorAll("form.selection")) {
    const boxes = boxesOf(form.getAttribute("id"));
    const count = boxes.filter((box) => box.checked).length;
    form.classList.toggle("shown", count > 0);
    form.querySelector("[data-count]").textContent = `${count} selected`;
    const all = document.querySelector(`[data-selects="${form.getAttribute("id")}"]`);
    if (!all) continue;
    all.checked = count > 0 && count === boxes.length;
    all.indeterminate = count > 0 && count < boxes.length;
  }
}

function boxesOf(formId) {
  return [...document.querySelectorAll(`input[type=checkbox][form="${formId}"]`)];
}

async function copy(button) {
  const text = button.previousElementSibling;
  // Without HTTPS there is no clipboard, and the selection is left for the user to copy.
  getSelection().selectAllChildren(text);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(text.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.submit();
  if (target.dataset.selects) {
    for (const box of boxesOf(target.dataset.selects)) box.checked = target.checked;
  }
  countSelected();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target);
  if (!target.closest(".banner")) document.getElementById("main").classList.add("read");
  if (target.id === "toast") toast("");
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});

// Rows can be ticked before this script arrives.
countSelected();
