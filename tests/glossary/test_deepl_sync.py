import pytest

from tests.support.analysis import DeepLWithGlossaries, actions_of, details_of, repository
from tests.support.model import Response
from tests.support.service import answer
from tests.support.waiting import wait_until


@pytest.fixture
def deepl():
    with DeepLWithGlossaries() as stand_in:
        yield stand_in


@pytest.fixture
def project_with(service, deepl):
    def create(files):
        project = service.create_project(files)
        project.patch(model=deepl.name)
        project.put("/credentials/deepl", key=deepl.key, base_url=deepl.url)
        return project

    return create


def set_term(project, source, **translations):
    """Gives the sync that the change started, once it has ended."""
    project.post("/glossary", source=source, translations=translations)
    return project.wait_for_job(project.jobs()[0]["id"])


def test_only_what_differs_is_sent_until_nothing_is_left(project_with, deepl):
    project = project_with(repository())
    job = set_term(project, "berth", de="Liegeplatz", fr="poste")
    assert deepl.dictionaries == {"de": {"berth": "Liegeplatz"}, "fr": {"berth": "poste"}}
    assert actions_of(job) == [
        "GLOSSARY_SYNC_STARTED",
        "DEEPL_GLOSSARY_CREATED",
        *["DEEPL_DICTIONARY_WRITTEN"] * 2,
        "GLOSSARY_SYNC_COMPLETED",
    ]
    deepl.requests.clear()
    assert project.run_job("glossary_sync")["status"] == "succeeded"
    assert deepl.writes == []

    [term] = project.get("/glossary")["items"]
    project.put(f"/glossary/{term['id']}", source="berth", translations={"de": "Liegeplatz"})
    project.wait_for_jobs()
    assert deepl.dictionaries == {"de": {"berth": "Liegeplatz"}}
    assert [each.method for each in deepl.writes] == ["DELETE"]
    answer(project.service.http.delete(f"{project.path}/glossary/{term['id']}"))
    project.wait_for_jobs()
    assert deepl.glossaries == {}
    assert {"DEEPL_DICTIONARY_REMOVED", "DEEPL_GLOSSARY_DELETED"} <= set(project.actions())


def test_a_lost_reply_makes_no_second_glossary_and_a_deleted_one_comes_back(project_with, deepl):
    project = project_with(repository())
    deepl.script(None, lambda request: deepl.answer(request) and Response({}, 503))
    job = set_term(project, "berth", de="Liegeplatz")
    assert job["status"] == "succeeded" and "MESSAGE_WAITING" in actions_of(job)
    assert deepl.dictionaries == {"de": {"berth": "Liegeplatz"}}
    deepl.glossaries.clear()
    project.run_job("glossary_sync")
    assert deepl.dictionaries == {"de": {"berth": "Liegeplatz"}}


def test_requests_name_the_glossary_even_where_no_sync_has_run(project_with, deepl):
    terms = "en,de,th,pt-BR,pt-PT\nberth,Platz,ท่า,vaga,lugar\nquay,,,cais,cais\n"
    files = repository("de, fr, th, pt-BR, pt-PT", "glossary: terms.csv") | {"terms.csv": terms}
    project = project_with(files)
    assert project.run_job("bulk_translate")["status"] == "succeeded"
    [ours] = deepl.glossaries
    named = {body["target_lang"]: body.get("glossary_id") for body in deepl.translations}
    assert named == {"DE": ours, "FR": None, "TH": None, "PT-BR": ours, "PT-PT": ours}
    assert deepl.dictionaries == {"de": {"berth": "Platz"}, "pt": {"quay": "cais"}}

    job = set_term(project, "quay", fr="quai")
    assert job["status"] == "succeeded"
    assert [each["languages"] for each in details_of(job, "DEEPL_DICTIONARY_REFUSED")] == ["en>th"]
    [key] = project.get("/keys", locale="fr")["items"]
    project.post(f"/keys/{key['id']}/translations/fr/suggestion")
    assert deepl.translations[-1]["glossary_id"] == ours


def test_an_account_without_room_for_the_glossary_still_translates(project_with, deepl):
    deepl.glossaries["theirs"] = ("Another tool's", {})
    project = project_with(repository("de"))
    job = set_term(project, "berth", de="Liegeplatz")
    [refusal] = details_of(job, "DEEPL_DICTIONARY_REFUSED")
    assert "a free account holds one" in refusal["cause"]
    assert project.run_job("bulk_translate")["status"] == "succeeded"
    assert [body.get("glossary_id") for body in deepl.translations] == [None]

    del deepl.glossaries["theirs"]
    project.run_job("glossary_sync")
    assert deepl.dictionaries == {"de": {"berth": "Liegeplatz"}}


def test_a_rejected_key_fails_the_sync_and_keeps_the_term(project_with, deepl):
    project = project_with(repository())
    project.put("/credentials/deepl", key="revoked-0123456789", base_url=deepl.url)
    job = set_term(project, "berth", de="Liegeplatz")
    assert job["messages"][0]["error"]["kind"] == "credentials_rejected"
    assert len(project.get("/glossary")["items"]) == 1


def test_changes_during_an_outage_share_one_waiting_sync(project_with, deepl):
    project = project_with(repository())
    deepl.fault = Response({}, 503)
    for number in range(6):
        project.post("/glossary", source=f"berth {number}", translations={"de": "Platz"})
    assert [job["type"] for job in project.jobs()].count("glossary_sync") <= 2
    deepl.fault = None
    project.wait_for_jobs()
    assert len(deepl.dictionaries["de"]) == 6


@pytest.mark.parametrize("is_key_revoked", [False, True])
def test_deleting_a_project_deletes_its_glossary_if_deepl_allows(
    service, project_with, deepl, is_key_revoked
):
    project = project_with(repository())
    set_term(project, "berth", de="Liegeplatz")
    if is_key_revoked:
        project.put("/credentials/deepl", key="revoked-0123456789", base_url=deepl.url)
    answer(service.http.delete(project.path))
    again = {"slug": project.slug, "repository": project.remote.url, "automatic_sessions": False}
    wait_until(lambda: service.http.post("/api/v1/projects", json=again).status_code == 201)
    assert len(deepl.glossaries) == is_key_revoked
