// Gives each branch of an ICU message a box, and previews the message. The form still sends the
// whole message, from a box that these keep up to date.
import * as icu from "./icu.js";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Call again after the whole message was replaced.
export function showBranches(editor) {
  for (const place of editor.querySelectorAll("[data-branches]")) new Branches(place).show();
}

class Branches {
  constructor(place) {
    this.place = place;
    this.whole = place.querySelector("textarea[name=text]");
    // A catalog's locale may be one that a browser does not take, such as sr@latin.
    this.locale = this.whole.lang.match(/^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}\b)?/)?.[0] ?? "en";
    this.quoting = "quoting" in place.dataset;
    this.source = this.parse(place.dataset.branches);
    this.samples = {};
    this.output = element("output", { lang: this.whole.lang, dir: this.whole.dir, ariaLabel: "Preview" });
  }

  parse(text) {
    return icu.parse(text, this.quoting);
  }

  show() {
    const { place, whole, source } = this;
    if (!source) return;
    const parts = whole.value.trim() ? this.parse(whole.value) : icu.emptied(source);
    const isSplit = Boolean(parts) && !place.querySelector("[data-whole]").checked;
    const rows = isSplit ? this.rows(parts, source, []) : [];
    this.parts = parts;
    place.querySelector(".boxes").replaceChildren(...rows);
    whole.closest(".side-by-side").hidden = isSplit;
    whole.oninput = () => this.preview();
    const inputs = [...icu.argumentsOf(source)].map(([name, use]) => this.sample(name, use));
    const heading = element("div", { className: "actions meta" }, "Preview with", ...inputs);
    place.querySelector(".preview").replaceChildren(heading, this.output);
    this.preview();
  }

  // `path` has the choices and branches that lead to these parts.
  rows(parts, source, path) {
    return parts.flatMap((part, index) => {
      if (icu.isRun(part)) {
        const original = (index === parts.length - 1 && index ? source.at(-1) : source[index])?.text ?? "";
        const isNeeded = parts.length === 1 || part.text.trim() || original.trim();
        const side = parts.length === 1 ? [] : [index ? "after" : "before"];
        return isNeeded ? [this.row(part, original, path, side)] : [];
      }
      const wanted = source.find((each) => each.name === part.name)?.branches ?? [];
      const lacking = wanted.filter((each) => !part.branches.some((own) => own.selector === each.selector));
      const other = part.branches.findIndex((branch) => branch.selector === "other");
      part.branches.splice(Math.max(other, 0), 0, ...lacking.map(icu.offered));
      return part.branches.flatMap((branch) => {
        const original = wanted.find((each) => each.selector === branch.selector) ?? wanted.at(-1);
        return this.rows(branch.parts, original?.parts ?? [], [...path, [part, branch]]);
      });
    });
  }

  row(run, original, path, side) {
    const { lang, dir, readOnly } = this.whole;
    const name = [...path.map(([choice, branch]) => `${choice.name}: ${branch.selector}`), ...side].join(", ");
    const box = element("textarea", { lang, dir, readOnly, rows: 1, value: run.text, ariaLabel: `Translation, ${name}` });
    box.oninput = () => {
      run.text = box.value;
      this.whole.value = icu.isBlank(this.parts) ? "" : icu.write(this.parts);
      this.preview();
    };
    box.onfocus = () => {
      for (const [choice, branch] of path) {
        const input = this.samples[choice.name];
        if (input && icu.branchFor(choice, input.value, this.locale) !== branch) {
          input.value = icu.sampleFor(choice, branch, this.locale);
        }
      }
      this.preview();
    };
    const label = element("span", { className: "category" }, name);
    const source = element("div", {}, label, element("p", { className: "text", dir: "auto" }, original));
    return element("div", { className: "side-by-side" }, source, box);
  }

  sample(name, use) {
    const input =
      use.kind === "select"
        ? element("select", {}, ...use.branches.map(({ selector }) => new Option(selector)))
        : element("input", use.kind ? { type: "number", step: "any", value: 1 } : { value: use, dir: "auto" });
    input.oninput = () => this.preview();
    // Enter would send the form.
    input.onkeydown = (event) => event.key !== "Enter";
    this.samples[name] = input;
    return element("label", {}, name, input);
  }

  preview() {
    const parts = this.parse(this.whole.value);
    const values = Object.fromEntries(Object.entries(this.samples).map(([name, input]) => [name, input.value]));
    this.output.value = parts ? icu.format(parts, values, this.locale, this.quoting) : "A brace is missing, or is one too many.";
  }
}
