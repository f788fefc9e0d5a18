// The editor's page: searching as one types, the filters, approving many rows, and the keyboard.
import { countSelected } from "./controls.js";
import { isJustFilled } from "./key.js";
import { ROW, close, focus, hasUnsaved, neighbour, open, showCounts, showList } from "./rows.js";
import { ask, toast } from "./server.js";

const SEARCH_DELAY = 250;
const WITH_CONTROL = { enter: "approve", s: "save", g: "suggest", u: "use", i: "copy" };

const search = document.getElementById("search");
const approval = document.getElementById("approval");
let searchTimer;
let mayLeave = false;

function complain(error) {
  toast(error.message);
}

function click(selector) {
  document.querySelector(selector)?.click();
}

function showMatches() {
  const text = search.value;
  clearTimeout(searchTimer);
  return showList(`?${new URLSearchParams(new FormData(search.form))}`, () => text === search.value).catch(complain);
}

async function approveSelected() {
  const ticks = [...document.querySelectorAll("input[name=key]:checked")];
  // What is stored is not what the user sees in such a row.
  const unsaved = ticks.find((tick) => hasUnsaved(tick.closest(ROW)));
  if (unsaved) {
    focus(unsaved.closest(ROW));
    throw new Error("Nothing is approved yet, since a selected row has text that is not saved.");
  }
  const { html } = await ask(approval.getAttribute("action"), { method: "POST", body: new FormData(approval) });
  for (const tick of ticks) tick.checked = false;
  countSelected();
  await showList(location.search || "?");
  document.getElementById("approval-outcome").replaceChildren(html.body.firstElementChild);
}

async function move(row, step) {
  const next = await neighbour(row, step);
  if (next) focus(next);
}

async function publish() {
  await showCounts();
  click("#publication button");
}

function startComment(editor) {
  editor.querySelector(".comments details").open = true;
  editor.querySelector("[name=comment]").focus();
}

function withControl(key, editor, event) {
  const comment = event.target.closest(".new-comment");
  if (comment) return key === "enter" && (() => comment.querySelector("button").click());
  if (key === "." && editor.querySelector(".new-comment")) return () => startComment(editor);
  const action = key === "z" && !event.shiftKey && isJustFilled(editor) ? "undo" : WITH_CONTROL[key];
  const button = editor.querySelector(`[data-action="${action}"]`);
  return action && (() => button?.click());
}

// What a key does, if anything.
function shortcut(event) {
  // On a keyboard without Latin letters, the key's place counts.
  const key = (/^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/Key|Digit/, "")).toLowerCase();
  const row = event.target.closest(ROW);
  const editor = event.target.closest(".key-editor");
  if (event.ctrlKey || event.metaKey) return editor && withControl(key, editor, event);
  if (editor) return key === "escape" && (() => close(editor));
  if (event.target === search) return { arrowdown: () => move(null, 1), enter: showMatches }[key];
  if (event.target.matches("select")) return null;
  return {
    "/": () => search.select(),
    j: () => move(row, 1),
    k: () => move(row, -1),
    arrowdown: row && (() => move(row, 1)),
    arrowup: row && (() => move(row, -1)),
    x: () => (event.shiftKey ? click("[data-selects]") : row?.querySelector("input[name=key]")?.click()),
    a: () => click("#approval.shown button"),
    p: publish,
    1: () => click("[data-view=queue]"),
    2: () => click("[data-view=keys]"),
    3: () => click("[data-view=pages]"),
  }[key];
}

search.addEventListener("input", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(showMatches, SEARCH_DELAY);
});

// A search can be typed before this script arrives.
if (search.value !== search.defaultValue) showMatches();

search.form.addEventListener("change", ({ target }) => {
  if (target.name === "file") showMatches();
  if (target.name !== "locale") return;
  mayLeave = !hasUnsaved() || confirm("Discard the text that is not saved?");
  if (mayLeave) search.form.submit();
  else target.value = target.querySelector("[selected]").value;
});

approval?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = approval.querySelector("button");
  if (button.matches(".busy")) return;
  button.classList.add("busy");
  toast("");
  await approveSelected().catch(complain);
  button.classList.remove("busy");
});

document.addEventListener("keydown", (event) => {
  const act = !event.altKey && !event.isComposing && shortcut(event);
  if (!act) return;
  event.preventDefault();
  act()?.catch?.(complain);
});

document.addEventListener("click", ({ target }) => {
  const row = target.closest("li.key");
  const isSelectingText = !target.closest("button") && !getSelection().isCollapsed;
  if (row && !row.firstElementChild.contains(target) && !isSelectingText) open(row);
});

addEventListener("beforeunload", (event) => {
  if (hasUnsaved() && !mayLeave) event.preventDefault();
});
