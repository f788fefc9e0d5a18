// An ICU message as parts: runs of text, with a plural or a select between each two of them.

const CHOICE = /\{\s*([\p{L}\p{N}_.-]+)\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset\s*:\s*(\d+))?/uy;
const BRANCH = /\s*(=-?\d+(?:\.\d+)?|[\p{L}\p{N}_-]+)\s*\{/uy;
const CLOSE = /\s*\}/y;
const QUOTED = String.raw`''|'[{}#](?:[^']|'')*'?`;
const ARGUMENT = String.raw`\{\s*([^\s{},]+)\s*(?:,\s*(\w+)[^{}]*)?\}`;
const SAMPLES = { number: "1234", date: "2030-03-14", time: "2030-03-14T09:30" };

export const isRun = (part) => "text" in part;

// Null where it is no valid message. Without `quoting`, an apostrophe is a letter like any other.
export function parse(message, quoting) {
  const piece = new RegExp(`${quoting ? `${QUOTED}|` : ""}${ARGUMENT}|[^{}]`, "y");
  let position = 0;
  function take(pattern) {
    pattern.lastIndex = position;
    const found = pattern.exec(message);
    if (found) position = pattern.lastIndex;
    return found;
  }
  function parts() {
    const found = [{ text: "" }];
    for (;;) {
      const head = take(CHOICE);
      const text = !head && take(piece);
      if (text) found.at(-1).text += text[0];
      else if (!head) return found;
      else {
        const branches = [];
        for (let lead; (lead = take(BRANCH)); ) {
          branches.push({ lead: lead[0], selector: lead[1], parts: parts() });
          if (!branches.at(-1).parts || !take(CLOSE)) return null;
        }
        const tail = take(CLOSE);
        if (!tail || !branches.length) return null;
        const [, name, kind, offset] = head;
        found.push({ head: head[0], name, kind, offset: Number(offset ?? 0), branches, tail: tail[0] }, { text: "" });
      }
    }
  }
  const found = parts();
  return position === message.length ? found : null;
}

// A branch that was only offered is left out until it has text.
export function write(parts) {
  const branch = (each) => (each.isOffered && isBlank(each.parts) ? "" : `${each.lead}${write(each.parts)}}`);
  return parts.map((part) => part.text ?? part.head + part.branches.map(branch).join("") + part.tail).join("");
}

export function isBlank(parts) {
  return parts.every((part) => (isRun(part) ? !part.text.trim() : part.branches.every((each) => isBlank(each.parts))));
}

// The same plurals and selects, without their text.
export function emptied(parts) {
  return parts.map((part) =>
    isRun(part) ? { text: part.text.trim() ? "" : part.text } : { ...part, branches: part.branches.map(offered) },
  );
}

export function offered(branch) {
  return { ...branch, parts: emptied(branch.parts), isOffered: branch.selector !== "other" };
}

// By name, the plural or select that decides on each argument, or else a sample value.
export function argumentsOf(parts, found = new Map()) {
  for (const part of parts) {
    if (isRun(part)) {
      for (const [, name, type] of part.text.matchAll(new RegExp(ARGUMENT, "g"))) {
        if (!found.has(name)) found.set(name, SAMPLES[type] ?? "Alex");
      }
    } else {
      if (!found.get(part.name)?.branches) found.set(part.name, part);
      for (const branch of part.branches) argumentsOf(branch.parts, found);
    }
  }
  return found;
}

export function branchFor(choice, value, locale) {
  const named = (selector) => choice.branches.find((branch) => branch.selector === selector);
  if (choice.kind === "select") return named(value) ?? named("other");
  const rules = new Intl.PluralRules(locale, { type: choice.kind === "plural" ? "cardinal" : "ordinal" });
  return named(`=${Number(value)}`) ?? named(rules.select(value - choice.offset)) ?? named("other");
}

// A value that leads to this branch.
export function sampleFor(choice, branch, locale) {
  if (choice.kind === "select") return branch.selector;
  const numbers = [...Array(200).keys()].map((number) => number + 1);
  const candidates = [Number(branch.selector.slice(1)) || 1, ...numbers, 0, 1e6, 1.5];
  return String(candidates.find((number) => branchFor(choice, number, locale) === branch) ?? 2);
}

// What an app would show, given a value for each argument.
export function format(parts, values, locale, quoting, count = null) {
  const syntax = new RegExp(`${quoting ? `${QUOTED}|` : ""}${ARGUMENT}|#`, "g");
  function fill(raw, name, type) {
    if (raw === "#") return count?.toLocaleString(locale) ?? raw;
    if (!name) return raw === "''" ? "'" : raw.replace(/^'|'$/g, "").replaceAll("''", "'");
    const value = values[name] ?? raw;
    if (type === "number") return Number(value).toLocaleString(locale);
    if (type === "date") return new Date(value).toLocaleDateString(locale, { timeZone: "UTC" });
    return type === "time" ? new Date(value).toLocaleTimeString(locale) : value;
  }
  return parts
    .map((part) => {
      if (isRun(part)) return part.text.replace(syntax, fill);
      const inner = part.kind === "select" ? count : values[part.name] - part.offset;
      return format(branchFor(part, values[part.name], locale)?.parts ?? [], values, locale, quoting, inner);
    })
    .join("");
}
