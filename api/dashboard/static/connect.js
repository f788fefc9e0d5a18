// Proposes a name from the repository's address, and shows the webhook address that follows.

const repository = document.getElementById("field-repository");
const name = document.getElementById("field-slug");
const webhook = document.getElementById("webhook");
const webhooks = webhook.textContent.replace(/account\/project$/, "");
let isNamedByUser = name.value !== name.defaultValue;

function showWebhook() {
  webhook.textContent = webhooks + (name.value.trim() || "account/project");
}

function proposeName() {
  const found = repository.value.trim().match(/([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/);
  if (found && !isNamedByUser) name.value = `${name.dataset.account ?? found[1]}/${found[2]}`;
  showWebhook();
}

repository.addEventListener("input", proposeName);

name.addEventListener("input", () => {
  isNamedByUser = name.value !== "";
  showWebhook();
});

// The form can be filled in before this script arrives.
if (repository.value || isNamedByUser) proposeName();
