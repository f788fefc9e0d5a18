// The editor: searching as one types, the buttons of an open row, and the keyboard.
import { countSelected } from "./controls.js";
import { update } from "./live.js";
import { ROW, close, focus, hasUnsaved, open } from "./rows.js";
import { ask, toast } from "./server.js";

const SEARCH_DELAY = 250;
const COUNTS = ["states", "publication"];
const WITH_CONTROL = { enter: "approve", s: "save", g: "suggest", i: "copy" };

const search = document.getElementById("search");
let searchTimer;
let countsAsked = 0;

async function showMatches() {
  const address = `?${new URLSearchParams(new FormData(search.form))}`;
  const text = search.value;
  const { html } = await ask(address);
  // With unsaved text the list stays, and Enter searches after asking.
  if (text !== search.value || hasUnsaved()) return;
  history.replaceState(null, "", address);
  document.getElementById("results").replaceWith(html.getElementById("results"));
  update(html, COUNTS);
  countSelected();
}

async function showCounts() {
  const turn = ++countsAsked;
  const { html } = await ask(location.href);
  if (turn === countsAsked) update(html, COUNTS);
}

function complain(error) {
  toast(error.message);
}

function fill(editor, textFor) {
  for (const box of editor.querySelectorAll("textarea")) {
    box.value = textFor(box) ?? box.value;
  }
  focus(editor);
}

function press(button, editor) {
  const { action, insert } = button.dataset;
  if (action === "close") close(editor);
  if (action === "copy") {
    fill(editor, (box) => box.closest(".side-by-side").querySelector("[data-source]").dataset.source);
  }
  if (button.dataset.fill) {
    const forms = JSON.parse(button.dataset.fill);
    fill(editor, (box) => forms[box.previousElementSibling.value]);
  }
  if (insert) {
    const box = button.closest(".side-by-side").querySelector("textarea");
    box.setRangeText(insert, box.selectionStart, box.selectionEnd, "end");
    box.focus();
  }
}

function move(row, step) {
  const rows = [...document.querySelectorAll(ROW)];
  const next = rows[row ? rows.indexOf(row) + step : 0];
  if (next) focus(next);
}

// What a key does, if anything.
function shortcut(event) {
  // On a keyboard without Latin letters, the key's place counts.
  const key = (/^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
  const row = event.target.closest(ROW);
  const editor = event.target.closest(".key-editor");
  if (event.ctrlKey || event.metaKey) {
    const button = editor?.querySelector(`[data-action="${WITH_CONTROL[key]}"]`);
    return button && (() => button.click());
  }
  if (editor) return key === "escape" && (() => close(editor));
  if (event.target === search) return key === "arrowdown" && (() => move(null));
  if (event.target.matches("select")) return null;
  return {
    "/": () => search.select(),
    j: () => move(row, 1),
    k: () => move(row, -1),
    arrowdown: row && (() => move(row, 1)),
    arrowup: row && (() => move(row, -1)),
    x: () => row?.querySelector("input[type=checkbox]")?.click(),
    a: () => document.querySelector("#approval.shown button")?.click(),
  }[key];
}

search.addEventListener("input", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(() => showMatches().catch(complain), SEARCH_DELAY);
});

// A search can be typed before this script arrives.
if (search.value !== search.defaultValue) showMatches().catch(complain);

document.addEventListener("keydown", (event) => {
  const act = !event.altKey && !event.isComposing && shortcut(event);
  if (!act) return;
  event.preventDefault();
  act();
});

document.addEventListener("click", ({ target }) => {
  const editor = target.closest(".key-editor");
  const button = target.closest("button");
  if (editor) return button && press(button, editor);
  const row = target.closest("li.key");
  const isSelectingText = !button && !getSelection().isCollapsed;
  if (row && !row.firstElementChild.contains(target) && !isSelectingText) open(row);
});

document.addEventListener("sent", ({ target: row, detail: button }) => {
  // The user may have gone on to another row while the answer was on its way.
  const isFree = document.activeElement === document.body;
  const isApproved = row.matches(".key") && button.dataset.action === "approve";
  if (isFree) focus(row);
  if (isFree && isApproved && row.nextElementSibling) open(row.nextElementSibling);
  showCounts().catch(complain);
});

addEventListener("beforeunload", (event) => {
  if (hasUnsaved()) event.preventDefault();
});
