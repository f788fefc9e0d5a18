import json

from dragoman.service.analysis.mining import mine_terms
from tests.support.analysis import actions_of, repository
from tests.support.folders import unchecked
from tests.support.processes import run_dragoman

GERMAN = {
    "Berth": "Liegeplatz",
    "Book a berth": "Liegeplatz buchen",
    "Open the berth list": "Liegeplatzliste öffnen",
    "Open": "Offen",
    "Open Tidewatch": "Tidewatch starten",
    "Open a Tidewatch chart": "Eine Tidewatch-Karte anzeigen",
    "About Tidewatch": "Über Tidewatch",
}
CATALOGS = {
    "package.json": '{"dependencies": {"next-intl": "4"}}',
    "messages/en.json": json.dumps({f"m{n}": text for n, text in enumerate([*GERMAN, "My berth"])}),
    "messages/de.json": json.dumps({f"m{n}": text for n, text in enumerate(GERMAN.values())}),
    "messages/fr.json": '{"m0": ',
}


def mined(sources, translations):
    return {term.text: term.translations for term in mine_terms(sources, translations)}


def test_only_terms_that_translators_agree_on_are_proposed():
    assert mined(list(GERMAN), {"de": GERMAN, "fr": {}}) == {
        "Berth": {"de": "Liegeplatz"},
        "Tidewatch": {"de": "Tidewatch"},
    }


def test_without_translations_only_evident_names_are_proposed():
    sources = [
        "Open GitHub {userName}",
        "Open in GitHub {userName}",
        "Open <b>GitHub</b> {userName}",
    ]
    sources += ["BUY", "BUY NOW", "BUY MORE"]
    assert mined(sources, {"de": {}}) == {"GitHub": {"de": "GitHub"}}


def test_a_repository_without_l10n_md_is_analysed_and_its_terms_are_used(service, model):
    project = service.create_project(CATALOGS, model, automatic_sessions=False)
    job = project.run_job("repo_analysis")
    assert actions_of(job) == [
        "REPO_ANALYSIS_STARTED",
        "FRAMEWORKS_DETECTED",
        "TRANSLATIONS_FOUND",
        "TERMS_PROPOSED",
        "REPO_ANALYSIS_COMPLETED",
    ]
    report = project.get("/analysis")["repository"]
    assert [(each["name"], each["locales"]) for each in report["frameworks"]] == [
        ("Next.js", ["de", "fr"])
    ]
    german = {"locale": "de", "documents": 0, "catalogs": 1, "keys": 8, "translated_keys": 7}
    assert report["translations"][0] == german
    assert [problem.partition(":")[0] for problem in report["problems"]] == ["messages/fr.json"]
    proposals = project.get("/proposals")["items"]
    project.run_job("repo_analysis")
    assert project.get("/proposals")["items"] == proposals
    assert project.get("/glossary")["items"] == [] and model.requests == []

    project.post("/glossary", source="Tidewatch", translations={"de": "Tidenwacht"})
    project.post("/proposals/accept", ids=[each["id"] for each in proposals])
    terms = {row["source"]: row["translations"] for row in project.get("/glossary")["items"]}
    assert terms == {"Berth": {"de": "Liegeplatz"}, "Tidewatch": {"de": "Tidenwacht"}}
    project.push({"L10N.md": unchecked(report["suggested_config"])})
    assert project.run_job("bulk_translate", locale="de")["status"] == "succeeded"
    [request] = model.requests
    assert (request.strings, request.message["glossary"]) == (["My berth"], {"Berth": "Liegeplatz"})


def test_terms_that_the_repository_has_are_not_proposed(service):
    files = {path.replace("messages/", "locales/"): text for path, text in CATALOGS.items()}
    files = repository("de", "glossary: terms.csv") | files | {"terms.csv": "en,de\nberth,Platz\n"}
    project = service.create_project(files)
    project.run_job("repo_analysis")
    assert [each["text"] for each in project.get("/proposals")["items"]] == ["Tidewatch"]
    assert project.get("/analysis")["repository"]["suggested_config"] is None


def test_the_command_line_shows_the_analysis_and_accepts_a_proposal(service):
    project = service.create_project(CATALOGS)
    project.run_job("repo_analysis")
    env = {"DRAGOMAN_URL": service.url, "DRAGOMAN_TOKEN": service.admin_token}
    assert "Next.js" in run_dragoman("project", "analysis", project.slug, env=env).stdout
    listed = run_dragoman("project", "proposals", "list", project.slug, env=env).stdout
    [number] = [line.split()[0] for line in listed.splitlines() if "de=Liegeplatz" in line]
    run_dragoman("project", "proposals", "accept", project.slug, number, env=env)
    assert [row["source"] for row in project.get("/glossary")["items"]] == ["Berth"]
