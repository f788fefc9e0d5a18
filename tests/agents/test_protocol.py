"""`dragoman mcp` as the SDK's own client meets it, on stdio."""

import json
import sys
from contextlib import asynccontextmanager

import polib
import pytest

from tests.support.catalog_projects import as_files
from tests.support.catalog_projects import l10n as catalog_l10n
from tests.support.folders import Folder, run_in_process
from tests.support.processes import DRAGOMAN, clean_env
from tests.support.service import answer

FILES = {
    "L10N.md": """---
source_language: en
targets: [de]
sources: {"docs/*.md": "de/{relpath}", "po/app.pot": "po/{locale}.po"}
glossary: glossary.csv
---
Address readers with "du".
""",
    "glossary.csv": "en,de\nitinerary,Reiseplan\n",
    "docs/index.md": "# Planning a trip\n\nShare the **itinerary** with [your friends](pay.md).\n",
    "docs/pay.md": "# Paying for a trip\n\nSplit the bill with `--share`.\n\n```sh\npay\n```\n",
    "po/app.pot": """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

#. Max 12 characters
msgid "Save changes"
msgstr ""

#, c-format
msgid "%d night"
msgid_plural "%d nights"
msgstr[0] ""
msgstr[1] ""
""",
}
# Each unit's answers, in the order in which the agent tries them.
GERMAN = {
    "Planning a trip": ["Eine Reise planen"],
    "Share the <g1>itinerary</g1> with <g2>your friends</g2>.": [
        "Share the <g1>itinerary</g1> with <g2>your friends</g2>.",
        "Teile den <g1>Reiseplan</g1> mit <g2>deinen Freunden</g2>.",
    ],
    "Paying for a trip": ["Eine Reise bezahlen"],
    "Split the bill with <g1/>.": ["Teile die Rechnung.", "Teile die Rechnung mit <g1/>."],
    "Save changes": ["Änderungen speichern", "Speichern"],
    "%d night": ["%d Nacht"],
    "%d nights": ["%s Nächte", "%d Nächte"],
}


class RefusedError(Exception):
    pass


@asynccontextmanager
async def connected(folder, env):
    """Gives the names of the tools, and a function that calls one."""
    from mcp import Client, StdioServerParameters, stdio_client

    server = StdioServerParameters(
        command=str(DRAGOMAN), args=["mcp"], cwd=folder, env=clean_env(env)
    )
    async with Client(stdio_client(server, errlog=sys.__stderr__)) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            if result.is_error:
                raise RefusedError(result.content[0].text)
            return json.loads(result.content[0].text)

        yield {tool.name for tool in (await client.list_tools()).tools}, call


@pytest.mark.slow
async def test_a_client_translates_a_repository_that_has_no_model(tmp_path, monkeypatch, capsys):
    folder, home = Folder(tmp_path / "site").write(FILES), tmp_path / "home"
    tries = {source: iter(texts) for source, texts in GERMAN.items()}
    reasons, shown = {}, {}
    async with connected(folder.root, {"DRAGOMAN_HOME": home}) as (tools, call):
        assert tools == {"check", "get_units", "submit_translations", "update_files"}
        assert [each["status"] for each in (await call("check"))["files"]] == ["stale"] * 3
        while (fetched := await call("get_units"))["units"]:
            shown.setdefault(fetched["source"], fetched)
            place = {name: fetched[name] for name in ("target", "locale", "version")}
            texts = {unit["id"]: next(tries[unit["text"]]) for unit in fetched["units"]}
            done = await call("submit_translations", **place, translations=texts)
            reasons |= {each["text"]: each["reason"] for each in done.get("rejected", ())}
        with pytest.raises(RefusedError, match="`fr` is not among the targets: de"):
            await call("get_units", locale="fr")
        with pytest.raises(RefusedError, match="has no argument path, only paths, locale"):
            await call("update_files", path="po", update_human=True)

    assert reasons.keys() == {source for source, texts in GERMAN.items() if texts[1:]}
    assert "12" in reasons["Save changes"] and "%d" in reasons["%d nights"]
    index = shown["docs/index.md"]
    assert (index["glossary"], index["guidance"]) == (
        {"itinerary": "Reiseplan"},
        'Address readers with "du".',
    )
    assert shown["docs/pay.md"]["memory"][0]["translation"] == "Eine Reise planen"
    assert "Teile den **Reiseplan** mit [deinen Freunden](pay.md)." in folder.read("de/index.md")
    nights = polib.pofile(folder.read("po/de.po")).find("%d night")
    assert nights.msgstr_plural == {0: "%d Nacht", 1: "%d Nächte"}
    checked = run_in_process(capsys, "check", folder.root, "--json")
    coverage = checked.json["coverage"]["de"]
    assert (checked.code, coverage["current_units"], coverage["human_units"]) == (0, 7, 0)
    assert not home.exists()


async def test_a_client_edits_approves_and_publishes_within_its_tokens_rights(service, tmp_path):
    files = {
        "L10N.md": catalog_l10n(targets=["de", "fr"]),
        "en.json": {"hi": "Hi {{name}}", "bye": "Bye", "n_one": "A day", "n_other": "Days"},
        "de.json": {"bye": "Tschüss"},
    }
    project = service.create_project(as_files(files))
    project.wait_for_jobs()
    new = {"name": "agent", "role": "translator", "projects": [project.slug], "locales": ["de"]}
    token = answer(service.http.post("/api/v1/tokens", json=new))["token"]
    env = {"DRAGOMAN_URL": service.url, "DRAGOMAN_TOKEN": token, "DRAGOMAN_HOME": tmp_path}
    german = {"project": project.slug, "locale": "de"}

    async with connected(tmp_path, env) as (tools, call):

        async def edit(key, **fields):
            return await call(
                "edit_key", **german, key_id=key["id"], version=key["version"], **fields
            )

        assert "get_units" not in tools
        assert (await call("list_projects"))["projects"] == [project.slug]
        [language] = (await call("show_project", project=project.slug))["languages"]
        assert language["untranslated"] == 2
        assert (await call("search_glossary", project=project.slug))["terms"] == {}
        hi, bye, days = (await call("search_keys", **german))["keys"]
        detail = await call("read_key", **german, key_id=hi["id"])
        assert detail["forms"][0]["placeholders"] == ["{{name}}"]

        with pytest.raises(RefusedError, match="name}}"):
            await edit(hi, text="Hallo")
        with pytest.raises(RefusedError, match="meaning is doubted"):
            await edit(hi, text="Привет, {{name}}")
        doubted = await edit(hi, text="Привет, {{name}}", despite_doubt=True)
        draft = await edit(doubted, text="Hallo {{name}}")
        with pytest.raises(RefusedError, match="changed since it was read"):
            await edit(hi, text="Servus {{name}}")
        with pytest.raises(RefusedError, match="replace_human"):
            await edit(bye, text="Ade")
        assert (await edit(bye, text="Ade", replace_human=True))["state"] == "draft"
        await edit(days, forms={"one": "Ein Tag", "other": "Tage"})
        with pytest.raises(RefusedError, match="limited to de"):
            await call("publish", project=project.slug, locale="fr")

        done = await call("approve_keys", **german, keys=[draft, days])
        assert (done["approved"], done["refused"][0]["id"]) == ([hi["id"]], days["id"])
        job_id = (await call("publish", **german))["job_id"]
        project.wait_for_job(job_id)
        shown = await call("show_job", project=project.slug, job_id=job_id)
        assert shown["status"] == "succeeded"
    published = json.loads(project.remote.read("de.json", "dragoman/translations"))
    assert published == {"hi": "Hallo {{name}}", "bye": "Tschüss"}


def test_without_the_sdk_the_command_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mcp", None)
    ended = run_in_process(capsys, "mcp")
    assert ended.code == 2 and "'.[mcp]'" in " ".join(ended.stderr.split())


@pytest.mark.slow
def test_an_agent_never_gets_the_administrators_token_unasked(monkeypatch, capsys, closed_url):
    monkeypatch.setenv("DRAGOMAN_URL", closed_url)
    monkeypatch.setenv("DRAGOMAN_ADMIN_TOKEN", "everything")
    ended = run_in_process(capsys, "mcp")
    assert ended.code == 2 and "set DRAGOMAN_TOKEN" in ended.stderr
