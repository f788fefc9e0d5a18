"""The CDN of the running service, as browsers and the real client libraries read it."""

import pytest

from tests.support.catalog_projects import as_files, l10n
from tests.support.node import run_node
from tests.support.service import answer
from tests.support.waiting import wait_until

FILES = as_files({"L10N.md": l10n(), "en.json": {"save": "Save"}, "de.json": {"save": "Speichern"}})

PACKAGES = ["@better-i18n/core@0.2.4", "i18next@26.7.2", "i18next-http-backend@4.1.3"]
CLIENTS = """
import { readFileSync } from "node:fs";
import { createI18nCore } from "@better-i18n/core";
import i18next from "i18next";
import Backend from "i18next-http-backend";

const { cdn, project } = JSON.parse(readFileSync(0, "utf8"));
const better = createI18nCore({ project, defaultLocale: "en", cdnBaseUrl: cdn });
const t = await i18next.use(Backend).init({
  lng: "pt-BR",
  fallbackLng: "en",
  ns: ["shop", "mail"],
  defaultNS: "shop",
  backend: { loadPath: `${cdn}/${project}/{{lng}}/{{ns}}.json`, reloadInterval: false },
});
console.log(JSON.stringify({
  locales: await better.getLocales(),
  messages: await better.getMessages("pt-BR"),
  texts: [t("nav.home"), t("item", { count: 1 }), t("item", { count: 5 }), t("mail:Hi"), t("pay")],
}));
"""


@pytest.fixture
def visitor(service):
    with service.client(None) as client:
        yield client


def test_better_i18n_and_i18next_load_published_translations(service):
    shop = {
        "nav": {"home": "Home"},
        "pay": "Pay",
        "item_one": "{{count}} item",
        "item_other": "{{count}} items",
    }
    sources = {"en/shop.json": "{locale}/shop.json", "mail.pot": "{locale}/mail.po"}
    files = {
        "L10N.md": l10n(sources=sources, targets=["pt_BR"]),
        "en/shop.json": shop,
        "mail.pot": 'msgid "Hi"\nmsgstr ""\n',
    }
    project = service.create_project(as_files(files), cdn=True)
    project.wait_for_jobs()
    items = {"one": "{{count}} item", "many": "{{count}} de itens", "other": "{{count}} itens"}
    values = {"nav.home": "Início", "item": items, "Hi": "Olá", "pay": "Rascunho"}
    for key in project.get("/keys", locale="pt-BR")["items"]:
        state = "draft" if key["key"] == "pay" else "approved"
        project.put(f"/keys/{key['id']}/translations/pt-BR", value=values[key["key"]], state=state)
    assert project.run_job("publish", locale="pt-BR")["status"] == "succeeded"

    loaded = run_node(CLIENTS, PACKAGES, {"cdn": f"{service.url}/cdn", "project": project.slug})

    assert loaded == {
        "locales": ["en", "pt_BR"],
        "messages": {
            "mail": {"Hi": "Olá"},
            "shop": {"nav": {"home": "Início"}, **{f"item_{f}": text for f, text in items.items()}},
        },
        "texts": ["Início", "1 item", "5 itens", "Olá", "Pay"],
    }


def test_files_can_be_cached_and_read_from_any_origin(service, visitor):
    project = service.create_project(FILES, cdn=True)
    project.wait_for_jobs()
    url = f"/cdn/{project.slug}/de/translations.json"

    first = visitor.get(url)
    assert answer(first) == {"save": "Speichern"}
    assert visitor.get(url.replace("/de/", "/DE/")).content == first.content
    assert first.headers["content-type"] == "application/json; charset=utf-8"
    assert visitor.head(url).headers["etag"] == first.headers["etag"]
    known = {"If-None-Match": f'"other", W/{first.headers["etag"]}'}
    again = visitor.get(url, headers=known)
    assert (again.status_code, again.content) == (304, b"")
    for response in (first, again):
        assert response.headers["cache-control"] == "public, max-age=60"
        assert response.headers["access-control-allow-origin"] == "*"
        assert response.headers["access-control-expose-headers"] == "ETag"
    preflight = visitor.options(url, headers={"Origin": "https://shop.example"})
    assert "If-None-Match" in preflight.headers["access-control-allow-headers"]

    project.push(as_files({"de.json": {"save": "Sichern"}}))
    project.wait_for_jobs()
    assert answer(visitor.get(url, headers=known)) == {"save": "Sichern"}

    for path in ("fr/translations.json", "de", "de/", "%2e%2e/docs/manifest.json", "de/.json"):
        missing = visitor.get(f"/cdn/{project.slug}/{path}")
        assert (missing.status_code, missing.headers["access-control-allow-origin"]) == (404, "*")


def test_the_cdn_is_there_only_while_the_project_has_it_on(service, visitor):
    project = service.create_project(FILES)
    folder = service.folder / "home" / "cdn" / project.slug

    def state():
        project.wait_for_jobs()
        status = visitor.get(f"/cdn/{project.slug}/manifest.json").status_code
        return status, any(folder.rglob("*.json"))

    assert state() == (404, False)
    project.patch(cdn=True)
    assert state() == (200, True)
    project.patch(cdn=False)
    assert state() == (404, False)
    project.patch(cdn=True)
    assert state() == (200, True)

    answer(service.http.delete(project.path))
    assert visitor.get(f"/cdn/{project.slug}/manifest.json").status_code == 404
    wait_until(lambda: not folder.exists())
