// What is typed into one form survives whatever else is done on the page.
import { countSelected } from "./controls.js";
import { toast } from "./server.js";

const FIELDS = "input:not([type=hidden], [autocomplete=current-password]), select, textarea";
const VERSION = "[data-version]";

let isLeaving = false;
let hasSwapped = false;

// After `form` was sent or given up. If it was refused, its own text is carried over too.
export async function goTo(address, form = null, isRefusal = false) {
  const url = new URL(address, location.href);
  const isHere = url.pathname === location.pathname && url.search === location.search;
  const others = () => typedForms().filter((each) => each !== form || isRefusal);
  if (others().length && url.pathname === location.pathname) {
    const main = await fetchMain(url);
    const typed = others();
    const unplaced = [...document.querySelectorAll(".banner[data-unplaced]")];
    document.getElementById("main").replaceWith(main);
    main.querySelector("#content").before(...unplaced);
    for (const old of typed) carryOver(old, old !== form);
    history[isHere ? "replaceState" : "pushState"](null, "", url);
    hasSwapped = true;
    document.getElementById(url.hash.slice(1))?.scrollIntoView();
    countSelected();
    return;
  }
  isLeaving = !others().length;
  if (isHere) location.reload();
  else location.assign(url);
}

// Not as a script's request, so that the page has its notice.
async function fetchMain(url) {
  const text = await (await fetch(url)).text();
  const main = new DOMParser().parseFromString(text, "text/html").getElementById("main");
  if (!main) throw new Error("This page cannot be loaded again now. What you typed is still here.");
  return main;
}

function typedForms() {
  // The editor looks after its open rows itself.
  if (document.querySelector("textarea[data-saved]")) return [];
  const forms = document.querySelectorAll("main form[method=post]");
  return [...forms].filter((form) => typedFields(form).length);
}

function typedFields(form) {
  return [...form.querySelectorAll(FIELDS)].filter((field) => {
    if (field.type === "checkbox") return field.checked !== field.defaultChecked;
    if (!field.options) return field.value !== field.defaultValue;
    return field.selectedIndex !== Math.max(0, [...field].findIndex((each) => each.defaultSelected));
  });
}

// The text was typed in view of the old version, so a save still has to answer for that one.
function carryOver(old, keepsVersion) {
  const forms = [...document.querySelectorAll("main form[method=post]")];
  const form = forms.find((each) => formName(each) === formName(old));
  const places = [...(form?.querySelectorAll(FIELDS) ?? [])];
  for (const field of typedFields(old)) {
    const place = places.find((each) => fieldName(each) === fieldName(field));
    if (!place) {
      showUnplaced(field);
      continue;
    }
    const property = { checkbox: "checked", file: "files" }[field.type] ?? "value";
    place[property] = field[property];
    place.closest("details")?.setAttribute("open", "");
  }
  const version = form?.querySelector(VERSION);
  if (version && keepsVersion) version.value = old.querySelector(VERSION).value;
}

function formName(form) {
  return form.getAttribute("id") ?? form.getAttribute("action");
}

// Fields that share a name follow a hidden one, which says what language or plural form they hold.
function fieldName(field) {
  const before = field.previousElementSibling;
  return [field.name, before?.matches("[name=locale], [name=category]") && before.value].join();
}

function showUnplaced(field) {
  if (!["text", "textarea"].includes(field.type) || !field.value) return;
  const banner = document.createElement("div");
  const text = document.createElement("p");
  banner.className = "banner warning";
  banner.dataset.unplaced = "";
  text.className = "lines";
  text.textContent = `You typed this into a form that is no longer here:\n${field.value}`;
  banner.append(text);
  document.getElementById("content").before(banner);
}

function follow(event, address, givenUp = null) {
  const url = new URL(address, location.href);
  const isWithinPage = url.hash && url.search === location.search;
  if (url.pathname !== location.pathname || isWithinPage || !typedForms().length) return;
  event.preventDefault();
  goTo(url, givenUp).catch((error) => toast(error.message));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || link.origin !== location.origin || event.ctrlKey || event.metaKey) return;
  follow(event, link.href, link.matches("[data-discards]") ? link.closest("form") : null);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method === "get") follow(event, `?${new URLSearchParams(new FormData(form))}`);
});

addEventListener("beforeunload", (event) => {
  if (!isLeaving && typedForms().length) event.preventDefault();
});

addEventListener("popstate", () => {
  if (hasSwapped) goTo(location.href).catch((error) => toast(error.message));
});
