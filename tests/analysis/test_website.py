import json

import pytest

from dragoman.model.timing import Timing
from dragoman.providers.credentials import Credential
from dragoman.providers.replies import ProviderError
from dragoman.service.analysis import firecrawl as client
from dragoman.service.analysis.crawling import crawl_website
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.projects import create_project
from tests.support.analysis import WEBSITE, Firecrawl, actions_of, brief, details_of, repository
from tests.support.model import Response, bad_key, outage
from tests.support.service import answer

BERTH = ("berth", {"de": "Liegeplatz", "fr": "poste", "ja": "バース"})
QUAY = ("quay", {"de": "Kai"})


@pytest.fixture
def firecrawl():
    with Firecrawl() as stand_in:
        yield stand_in


@pytest.fixture
def project(service, model, firecrawl):
    project = service.create_project(repository(), model, automatic_sessions=False, website=WEBSITE)
    project.put("/credentials/firecrawl", key=firecrawl.key, base_url=firecrawl.url)
    return project


def proposals_of(project):
    found = project.get("/proposals")["items"]
    return {each["text"] if each["kind"] == "term" else "context": each for each in found}


def error_of(job):
    assert job["status"] == "failed"
    return job["messages"][0]["error"]


def test_proposals_enter_requests_only_once_they_are_accepted(
    project, model, firecrawl, closed_url
):
    firecrawl.next_origin = closed_url
    model.script(brief(BERTH, QUAY, ("submarine", {"de": "U-Boot"})))
    job = project.run_job("context_analysis")
    assert actions_of(job) == [
        "CONTEXT_ANALYSIS_STARTED",
        "CRAWL_STARTED",
        "CRAWL_COMPLETED",
        "MODEL_ANSWERED",
        "TERMS_PROPOSED",
        "CONTEXT_PROPOSED",
        "CONTEXT_ANALYSIS_COMPLETED",
    ]
    read = [page["url"] for page in model.requests[0].message["pages"]]
    assert (
        read == project.get("/analysis")["website"]["pages"] == [f"{WEBSITE}/", f"{WEBSITE}/prices"]
    )
    proposals = proposals_of(project)
    assert set(proposals) == {"context", "berth", "quay"}
    assert proposals["berth"]["translations"] == {"de": "Liegeplatz", "fr": "poste"}

    project.run_job("bulk_translate", locale="de")
    assert (
        "harbours" not in model.requests[-1].text and "glossary" not in model.requests[-1].message
    )
    project.post("/proposals/accept", ids=[proposals["context"]["id"], proposals["berth"]["id"]])
    project.post("/proposals/dismiss", ids=[proposals["quay"]["id"]])
    project.run_job("bulk_translate", locale="fr")
    assert "Product: Software for harbours.\nAudience: Skippers." in model.requests[-1].instructions
    assert model.requests[-1].message["glossary"] == {"berth": "poste"}
    assert project.actions("PROPOSALS_") == ["PROPOSALS_ACCEPTED", "PROPOSALS_DISMISSED"]

    model.script(brief(BERTH, QUAY, product="A harbour's books."))
    project.run_job("context_analysis")
    [again] = proposals_of(project).values()
    stale = {"ids": [again["id"], proposals["quay"]["id"]]}
    answer(project.service.http.post(f"{project.path}/proposals/accept", json=stale), 409)
    project.post("/proposals/accept", ids=[again["id"]], context="In my own words.")
    assert project.get("/context")["text"] == "In my own words."


def test_neither_a_retry_nor_a_second_job_after_a_failure_crawls_again(project, model, firecrawl):
    firecrawl.script(Response({"success": False}, 429), None, Response({"success": False}, 500))
    model.script(outage(), bad_key(), brief(BERTH))
    assert error_of(project.run_job("context_analysis"))["kind"] == "credentials_rejected"
    job = project.run_job("context_analysis")
    assert job["status"] == "succeeded" and "CRAWL_REUSED" in actions_of(job)
    assert [(crawl["url"], crawl["limit"]) for crawl in firecrawl.crawls] == [(WEBSITE, 20)]


def test_the_question_counts_against_the_budget(project, model, firecrawl):
    project.patch(monthly_budget=1e-9)
    model.script(brief())
    assert details_of(project.run_job("context_analysis"), "MODEL_ANSWERED")[0]["cost"] > 0
    assert error_of(project.run_job("context_analysis"))["kind"] == "budget_reached"
    assert (len(firecrawl.crawls), len(model.requests)) == (1, 1)


def test_what_cannot_pass_fails_with_its_cause_and_asks_no_model(project, model, firecrawl):
    for status, kind in [(401, "credentials_rejected"), (402, "credit_exhausted")]:
        firecrawl.script(Response({"success": False, "error": f"No for {firecrawl.key}"}, status))
        job = project.run_job("context_analysis")
        assert error_of(job)["kind"] == kind and error_of(job)["message"].startswith("Firecrawl")
        assert firecrawl.key not in json.dumps(job)
    firecrawl.statuses = ["failed", "completed"]
    assert "'failed'" in error_of(project.run_job("context_analysis"))["message"]
    firecrawl.pages = firecrawl.pages[1:2]
    assert "could read no page" in error_of(project.run_job("context_analysis"))["message"]
    assert len(firecrawl.crawls) == 2
    answer(project.service.http.delete(f"{project.path}/credentials/firecrawl"))
    assert "no credential for Firecrawl" in error_of(project.run_job("context_analysis"))["message"]
    project.patch(website=None)
    assert "no website" in error_of(project.run_job("context_analysis"))["message"]
    assert model.requests == []


def test_a_project_that_deepl_translates_asks_a_model_that_has_a_key(project, model):
    project.patch(model="deepl/default")
    model.script(brief())
    project.run_job("context_analysis")
    assert project.get("/analysis")["website"]["model"] == "openai/gpt-6-luna"


async def test_a_crawl_that_never_ends_is_cancelled(database, firecrawl):
    project = await create_project(database, "acme", "docs", "https://git.example/docs.git")
    firecrawl.statuses = ["scraping"]
    crawler = client.Firecrawl(Credential(firecrawl.key, firecrawl.url), 60)
    log, timing = ActivityLog(database, project.id), Timing(crawl_timeout=0)
    with pytest.raises(ProviderError, match="took more than"):
        await crawl_website(database, crawler, WEBSITE, log, timing)
    assert firecrawl.requests[-1].method == "DELETE"


async def test_a_long_pdf_costs_no_more_than_a_page(firecrawl):
    firecrawl.pdfs, firecrawl.statuses = {"/manual.pdf": 400, "/download/7": 300}, ["completed"]
    crawler = client.Firecrawl(Credential(firecrawl.key, firecrawl.url), timeout=10)
    pages = await crawler.pages(await crawler.start(WEBSITE))
    assert firecrawl.credits == 4
    assert [page.url for page in pages] == [f"{WEBSITE}/", f"{WEBSITE}/prices"]
