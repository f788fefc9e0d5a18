import json

import pytest

from tests.support.analysis import actions_of, details_of, repository
from tests.support.processes import run_dragoman
from tests.support.service import answer

REPOSITORY_TERMS = {"terms.csv": "en,de\nberth,Platz\nquay,Kai\n"}


@pytest.fixture
def project(service, model):
    files = repository(settings="glossary: terms.csv") | REPOSITORY_TERMS
    return service.create_project(files, model, automatic_sessions=False)


def terms_of(project, **query):
    return {
        row["source"]: row["translations"] for row in project.get("/glossary", **query)["items"]
    }


def upload(project, data, **query):
    return project.service.http.post(f"{project.path}/glossary.csv", content=data, params=query)


def test_a_change_reaches_the_very_next_suggestion_and_session(project, model):
    project.wait_for_jobs()
    [key] = project.get("/keys", locale="de")["items"]

    def glossary_sent():
        project.post(f"/keys/{key['id']}/translations/de/suggestion")
        return model.requests[-1].message["glossary"]

    assert glossary_sent() == {"berth": "Platz", "quay": "Kai"}
    term = project.post("/glossary", source="berth", translations={"de": "Liegeplatz"})
    assert glossary_sent() == {"berth": "Liegeplatz", "quay": "Kai"}
    answer(project.service.http.delete(f"{project.path}/glossary/{term['id']}"), 204)
    assert glossary_sent() == {"berth": "Platz", "quay": "Kai"}

    project.post("/glossary", source="quay", translations={"de": "Mole"})
    project.put("/context", text="Software for harbours.")
    assert project.run_job("bulk_translate", locale="de")["status"] == "succeeded"
    assert model.requests[-1].message["glossary"] == {"berth": "Platz", "quay": "Mole"}
    assert model.requests[-1].instructions.endswith("Software for harbours.\n\nKeep it short.")
    assert project.actions("TERM_") == ["TERM_SAVED", "TERM_REMOVED", "TERM_SAVED"]
    assert "CONTEXT_CHANGED" in project.actions()


def test_a_change_starts_no_job_without_deepl(project):
    project.post("/glossary", source="berth", translations={"de": "Liegeplatz"})
    assert "glossary_sync" not in [job["type"] for job in project.jobs()]
    job = project.run_job("glossary_sync")
    assert actions_of(job) == ["GLOSSARY_SYNC_STARTED", "GLOSSARY_SYNC_SKIPPED"]
    assert "nothing to do" in details_of(job, "GLOSSARY_SYNC_SKIPPED")[0]["reason"]


def test_a_projects_term_outranks_the_repositorys_in_another_letter_case(project, model):
    project.wait_for_jobs()
    [key] = project.get("/keys", locale="de")["items"]
    project.post("/glossary", source="Berth", translations={"de": "Liegeplatz"})
    project.post(f"/keys/{key['id']}/translations/de/suggestion")
    assert model.requests[-1].message["glossary"] == {"Berth": "Liegeplatz", "quay": "Kai"}


def test_terms_are_tidied_merged_found_and_refused(project):
    http, path = project.service.http, f"{project.path}/glossary"
    project.post("/glossary", source=" tide  table ", translations={"pt_br": "tábua", "fr": ""})
    project.post("/glossary", source="tide table", translations={"DE": "Tidenkalender"})
    other = project.post("/glossary", source="100%", translations={"de": "100 %"})
    assert terms_of(project, q="KALENDER") == {
        "tide table": {"de": "Tidenkalender", "pt-BR": "tábua"}
    }
    assert list(terms_of(project, q="%")) == ["100%"]
    renamed = {"source": "tide table", "translations": {"de": "x"}}
    answer(http.put(f"{path}/{other['id']}", json=renamed), 409)
    for source, translations in [
        (" ", {"de": "x"}),
        ("a\x1b", {"de": "x"}),
        ("a" * 251, {"de": "x"}),
        ("a", {"de": " "}),
        ("a", {"notes": "x"}),
    ]:
        answer(http.post(path, json={"source": source, "translations": translations}), 422)
    assert len(terms_of(project)) == 2


def test_csv_goes_in_whole_or_not_at_all_and_comes_back_the_same(project):
    saved = "\ufeffTerms\r\nEnglish;German;pt_BR;notes\r\n\r\n"
    saved += "berth;Liegeplatz;;x\r\n'=sum;Summe;soma;\r\n"
    assert answer(upload(project, saved.encode())) == {
        "terms": 2,
        "locales": ["de", "pt-BR"],
        "ignored_columns": ["notes"],
        "ignored_lines": [],
    }
    expected = {"berth": {"de": "Liegeplatz"}, "=sum": {"de": "Summe", "pt-BR": "soma"}}
    assert terms_of(project) == expected
    refused = answer(upload(project, b"en,de\nsea,See\nsea,Meer\n", replace=True), 422)
    assert "CSV:3" in refused["detail"] and terms_of(project) == expected

    exported = project.service.http.get(f"{project.path}/glossary.csv").content
    assert "'=sum" in exported.decode()
    project.post("/glossary", source="sea", translations={"de": "See"})
    answer(upload(project, exported, replace=True))
    assert terms_of(project) == expected
    assert project.actions().count("GLOSSARY_IMPORTED") == 2


def test_the_command_line_edits_the_glossary(service, project, tmp_path):
    env = {"DRAGOMAN_URL": service.url, "DRAGOMAN_TOKEN": service.admin_token}

    def glossary(verb, *arguments):
        done = run_dragoman("project", "glossary", verb, project.slug, *arguments, env=env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    (tmp_path / "terms.csv").write_text("en,de\nsea,See\nquay,Kai\n")
    glossary("import", tmp_path / "terms.csv")
    assert json.loads(glossary("set", "sea", "fr=mer", "--json"))["translations"] == {
        "de": "See",
        "fr": "mer",
    }
    glossary("remove", "quay")
    assert glossary("export").splitlines() == ["\ufeffen,de,fr", "sea,See,mer"]
