// Asking the dashboard for pages and parts of pages.

const UNREACHABLE = "Dragoman cannot be reached. Check your connection, and try again.";

// Gives {html} or {location}, or throws an Error whose message is for the user.
export async function ask(address, options = {}) {
  let response, text;
  try {
    response = await fetch(address, { ...options, headers: { "X-Requested-With": "fetch" } });
    text = await response.text();
  } catch {
    throw new Error(UNREACHABLE);
  }
  if (response.status === 204) {
    const { headers } = response;
    return { location: headers.get("Location"), isRefusal: headers.has("X-Refused") };
  }
  const type = response.headers.get("Content-Type") ?? "";
  // 409 comes with a part that explains it. Other HTML with an error status is a proxy's.
  if (type.startsWith("text/html") && (response.ok || response.status === 409)) {
    return { html: new DOMParser().parseFromString(text, "text/html") };
  }
  if (type.startsWith("application/json")) {
    const { detail, version } = JSON.parse(text);
    throw Object.assign(new Error(detail), { version });
  }
  throw new Error(type.startsWith("text/plain") ? text : UNREACHABLE);
}

// Puts a part in the place of the element that has its id.
export function swap(html) {
  const part = html.body.firstElementChild;
  document.getElementById(part.id)?.replaceWith(part);
  return part;
}

export function toast(message) {
  const box = document.getElementById("toast");
  if (box.textContent !== message) box.textContent = message;
}
