// The editor's list and its rows. Ticks and unsaved text outlive whatever replaces a row.
import { showBranches } from "./branches.js";
import { countSelected } from "./controls.js";
import { update } from "./live.js";
import { ask, toast } from "./server.js";

export const ROW = "li.key, li.key-editor, li.page-link";
const TICK = "input[name=key]";
const COUNTS = ["views", "states", "publication"];

let wanted = null;
let listsAsked = 0;
let countsAsked = 0;
// One question at a time, since the first may have to load the whole memory.
let memoryAsked = Promise.resolve();

export function hasUnsaved(within = document) {
  // A text box has one kind of line break, whatever the saved text has.
  return [...within.querySelectorAll("textarea[data-saved]")].some(
    (box) => box.value !== box.dataset.saved.replace(/\r\n?/g, "\n"),
  );
}

export function replace(old, row) {
  const tick = row.querySelector(TICK);
  if (tick) tick.checked = Boolean(old.querySelector(TICK)?.checked);
  old.replaceWith(row);
  showBranches(row);
  const matches = row.querySelector("[data-matches]");
  memoryAsked = memoryAsked.then(() => showMemory(matches)).catch((error) => toast(error.message));
  countSelected();
  return row;
}

// Gives the open row, unless the user has gone on to another.
export async function open(row) {
  if (!row.dataset.editor) return focus(row);
  wanted = row;
  row.classList.add("busy");
  try {
    const { html } = await ask(row.dataset.editor);
    const current = document.getElementById(row.id);
    if (wanted !== row || !current?.dataset.editor) return;
    for (const other of document.querySelectorAll(".key-editor")) {
      if (!hasUnsaved(other) && !other.querySelector(".busy")) collapse(other);
    }
    toast("");
    return focus(replace(current, html.body.firstElementChild));
  } catch (error) {
    toast(error.message);
  } finally {
    row.classList.remove("busy");
  }
}

export function close(editor) {
  if (!hasUnsaved(editor) || confirm("Discard the text that is not saved?")) focus(collapse(editor));
}

export function focus(row) {
  const control = [...row.querySelectorAll("textarea, .key-name, a.path")].find((each) => !each.closest("[hidden]"));
  control.focus({ preventScroll: true });
  control.setSelectionRange?.(control.value.length, control.value.length);
  row.scrollIntoView({ block: "nearest" });
  return row;
}

// The row before or after this one, or else the first. Past the last, the list grows by a page.
export async function neighbour(row, step) {
  const find = () => {
    const rows = [...document.querySelectorAll(ROW)];
    return rows[row ? rows.findIndex((each) => each.id === row.id) + step : 0];
  };
  if (!find() && step > 0) await extend();
  return find();
}

// Gives way to a later call, and leaves the list alone if `isWanted` no longer holds.
export async function showList(address, isWanted = () => true) {
  const turn = ++listsAsked;
  const { html } = await ask(address);
  if (turn !== listsAsked || !isWanted()) return;
  const [old, fresh] = [document, html].map((page) => page.getElementById("results"));
  const focused = document.activeElement;
  const ticked = new Set([...old.querySelectorAll(`${TICK}:checked`)].map((tick) => tick.closest(ROW).id));
  const unsaved = [...old.querySelectorAll(".key-editor")].filter((editor) => hasUnsaved(editor));
  for (const editor of unsaved) {
    const row = html.getElementById(editor.id);
    if (row) row.replaceWith(editor);
    else fresh.querySelector("#rows > ul").prepend(editor);
  }
  for (const tick of fresh.querySelectorAll(TICK)) tick.checked = ticked.has(tick.closest(ROW).id);
  old.replaceWith(fresh);
  history.replaceState(null, "", address);
  countsAsked++;
  update(html, COUNTS);
  countSelected();
  const row = focused.closest(ROW) && (document.getElementById(focused.closest(ROW).id) ?? fresh.querySelector(ROW));
  if (focused.isConnected) focused.focus({ preventScroll: true });
  else if (row) focus(row);
}

export async function showCounts() {
  const turn = ++countsAsked;
  const { html } = await ask(location.href);
  if (turn === countsAsked) update(html, COUNTS);
}

async function showMemory(place) {
  if (place?.isConnected) place.replaceWith(...(await ask(place.dataset.matches)).html.body.children);
}

async function extend() {
  const onward = document.querySelector("#results a[rel=next]");
  if (!onward) return;
  const { html } = await ask(onward.href);
  if (!onward.isConnected) return;
  for (const list of ["#pages", "#rows > ul"]) {
    const rows = [...html.querySelectorAll(`${list} > li`)].filter((row) => !document.getElementById(row.id));
    document.querySelector(list)?.append(...rows);
  }
  onward.closest("nav").replaceWith(html.querySelector(".pager"));
  countSelected();
}

function collapse(editor) {
  return replace(editor, editor.querySelector("template").content.firstElementChild);
}
