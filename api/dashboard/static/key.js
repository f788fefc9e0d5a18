// An open row: filling its boxes, saving, suggestions and comments.
import { showBranches } from "./branches.js";
import { close, focus, neighbour, open, replace, showCounts } from "./rows.js";
import { ask, toast } from "./server.js";

const BOX = "textarea[name=text]";

// By row, what its boxes held before and after each time that a button filled them.
const fillings = new WeakMap();
// By row, the box that was last typed in.
const lastBoxes = new WeakMap();

const textsOf = (editor) => [...editor.querySelectorAll(BOX)].map((box) => box.value);

function setTexts(editor, texts) {
  editor.querySelectorAll(BOX).forEach((box, index) => (box.value = texts[index]));
  editor.querySelector("[data-action=undo]").hidden = !fillings.get(editor).length;
  showBranches(editor);
  focus(editor);
}

function fill(editor, textFor) {
  const before = textsOf(editor);
  const after = [...editor.querySelectorAll(BOX)].map((box) => textFor(box)?.replace(/\r\n?/g, "\n") ?? box.value);
  fillings.set(editor, [...(fillings.get(editor) ?? []), { before, after }]);
  setTexts(editor, after);
}

// Whether nothing was typed since a button filled the boxes. The browser cannot undo that.
export function isJustFilled(editor) {
  return JSON.stringify(fillings.get(editor)?.at(-1)?.after) === JSON.stringify(textsOf(editor));
}

function press(button, editor) {
  const { action, insert } = button.dataset;
  if (action === "close") close(editor);
  if (action === "undo") setTexts(editor, fillings.get(editor).pop().before);
  if (action === "copy") fill(editor, (box) => box.closest("[data-source]").dataset.source);
  if (button.dataset.fill) {
    const forms = JSON.parse(button.dataset.fill);
    fill(editor, (box) => forms[box.previousElementSibling.value]);
  }
  if (insert) {
    const boxes = [...button.closest("[data-source]").querySelectorAll("textarea")].filter((box) => !box.closest("[hidden]"));
    const box = boxes.find((each) => each === lastBoxes.get(editor)) ?? boxes[0];
    box.focus();
    // Unlike setting the value, this is a step that the browser can undo.
    document.execCommand("insertText", false, insert);
  }
}

async function save(editor, form, post, button) {
  const boxes = form.querySelectorAll("textarea");
  // The answer replaces the boxes, and with them anything typed meanwhile.
  for (const box of boxes) box.readOnly = true;
  const part = await post().finally(() => boxes.forEach((box) => (box.readOnly = false)));
  const comment = editor.querySelector(".new-comment");
  // The user may have gone on to another row while the answer was on its way.
  const isFree = () => document.activeElement === document.body;
  let row = replace(document.getElementById(editor.id) ?? editor, part);
  showCounts().catch((error) => toast(error.message));
  if (comment.elements.comment.value) {
    row = await open(row);
    row?.querySelector(".comments details").replaceWith(comment.closest("details"));
  } else if (isFree()) {
    focus(row);
    const next = row.matches(".key") && button.value === "approved" && (await neighbour(row, 1));
    if (next && row.contains(document.activeElement)) await open(next);
  }
}

// Takes one part of the answer, and leaves the boxes and the version that was read alone.
async function renew(editor, post, selector) {
  const part = await post();
  const current = document.getElementById(editor.id);
  current?.querySelector(selector)?.replaceWith(part.querySelector(selector));
  const marks = (row) => (row.querySelector("template")?.content ?? row).querySelector(".marks");
  if (current) marks(current).replaceWith(marks(part));
}

async function send(editor, form, button) {
  const address = button.getAttribute("formaction") ?? form.getAttribute("action");
  const body = new FormData(form, button);
  const post = async () => (await ask(address, { method: "POST", body })).html.body.firstElementChild;
  if (button.dataset.action === "suggest") return renew(editor, post, ".suggestion");
  if (form.matches(".key-form")) return save(editor, form, post, button);
  await renew(editor, post, ".thread");
  if (form.elements.comment && form.elements.comment.value === body.get("comment")) {
    form.reset();
    form.closest("details").open = false;
  }
  if (editor.isConnected) focus(editor);
  await showCounts();
}

document.addEventListener(
  "submit",
  async (event) => {
    const { target: form, submitter: button } = event;
    const editor = form.closest(".key-editor");
    if (!editor) return;
    event.preventDefault();
    // A suggestion may take long, and holds up nothing but another one.
    if (button.matches(".busy") || form.querySelector(".busy:not([data-action=suggest])")) return;
    const place = form.querySelector(".form-error");
    if (place) place.textContent = "";
    button.classList.add("busy");
    try {
      await send(editor, form, button);
    } catch (error) {
      if (!place?.isConnected) return toast(error.message);
      place.textContent = error.message;
      place.scrollIntoView({ block: "nearest" });
    } finally {
      button.classList.remove("busy");
    }
  },
  { capture: true },
);

document.addEventListener("click", ({ target }) => {
  const editor = target.closest(".key-editor");
  if (editor && target.closest("button")) press(target.closest("button"), editor);
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches(".key-editor textarea")) lastBoxes.set(target.closest(".key-editor"), target);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-whole]")) showBranches(target.closest(".key-editor"));
});
