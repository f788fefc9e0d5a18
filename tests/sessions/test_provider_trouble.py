"""Sessions against a provider that throttles, is down or refuses."""

import pytest

from tests.support import model as replies
from tests.support.folders import l10n, page
from tests.support.model import scramble

PAGE = page("a", 120)


@pytest.fixture(autouse=True)
def three_requests(folder):
    folder.write({"L10N.md": l10n(), "docs/a.md": PAGE})


def answered(model):
    return [text for request in model.requests if request.status == 200 for text in request.strings]


def test_a_retry_hint_is_waited_out_and_shown(model, translate):
    model.script(replies.throttled(retry_after=2))
    result = translate("--concurrency", "1")
    assert result.code == 0
    assert model.requests[1].time - model.requests[0].time >= 2
    assert "Waiting " in result.stderr


def test_an_outage_leads_to_a_continuation_that_repeats_nothing(folder, model, translate):
    model.script(None, *[replies.outage()] * 8)
    result = translate("--concurrency", "1")
    assert (result.code, result.statuses) == (0, {"de/a.md": "translated"})
    assert len(answered(model)) == len(set(answered(model))) == 120
    assert result.json["usage"]["requests"] == len(model.requests) == 11
    assert folder.read("de/a.md") == scramble(PAGE)


def test_a_provider_that_stays_down_ends_after_six_continuations(folder, model, translate):
    model.fault = replies.outage(503)
    result = translate("--concurrency", "1", request_attempts=2)
    assert (result.code, len(model.requests)) == (1, 2 * 7)
    assert result.json["error"]["kind"] == "provider_outage"
    assert "after 6 continuations" in result.stderr
    assert folder.read("de/a.md") is None


@pytest.mark.parametrize(
    ("fault", "kind"),
    [(replies.no_credit(), "credit_exhausted"), (replies.bad_key(), "credentials_rejected")],
)
def test_what_waiting_cannot_mend_stops_at_once(folder, model, translate, fault, kind):
    folder.write({"docs/b.md": "Words.\n"})
    model.fault = fault
    result = translate("--concurrency", "1")
    assert (result.code, len(model.requests), result.json["error"]["kind"]) == (1, 1, kind)
    assert result.statuses == {"de/a.md": "failed", "de/b.md": "stale"}
    assert model.key not in result.stdout + result.stderr


def test_a_file_that_the_provider_failed_too_is_not_blamed_on_markdown(folder, model, translate):
    folder.write({"docs/a.md": "Words.\n\nMore words.\n"})
    model.translate = lambda text: "<g9/>"
    model.script(*[None] * 6, replies.error(400, "invalid_request", "No."))
    error = translate("--concurrency", "1").items["de/a.md"]["error"]
    assert (error["kind"], len(error["message"].splitlines())) == ("provider_request", 2)


@pytest.mark.parametrize("change", ["nothing", "model", "key", "guidance", "source", "age"])
def test_progress_is_reused_only_while_all_is_the_same(
    folder, model, translate, monkeypatch, change
):
    model.script(None, replies.no_credit())
    translate("--concurrency", "1")
    model.requests.clear()
    match change:
        case "model":
            model.name = "openai/gpt-4o"
        case "key":
            monkeypatch.setenv("OPENAI_API_KEY", "sk-another")
        case "guidance":
            folder.write({"L10N.md": l10n(body="Be formal.")})
        case "source":
            folder.write({"docs/a.md": PAGE.replace("Paragraph 0 ", "Opening ")})
    assert translate(**({"progress_lifetime": 0.001} if change == "age" else {})).code == 0
    assert len(model.strings) == {"nothing": 80, "source": 81}.get(change, 120)
    assert folder.read("de/a.md") == scramble(folder.read("docs/a.md"))


def test_a_forced_run_that_was_cut_short_does_not_buy_its_files_again(folder, model, translate):
    folder.write({"docs/a.md": page("a", 3), "docs/b.md": page("b", 1)})
    folder.write({"de/a.md": page("eins", 3), "de/b.md": page("zwei", 1)})
    model.translate = str.upper
    model.script(None, replies.no_credit())
    stopped = translate("--force", "--concurrency", "1")
    assert stopped.statuses == {"de/a.md": "translated", "de/b.md": "failed"}
    model.requests.clear()
    assert translate("--force").code == 0
    assert model.strings == ["Paragraph 0 of b."]


def test_a_retired_model_stops_at_once_and_its_line_is_named(folder, model, translate, dragoman):
    folder.write({"L10N.md": l10n("model: openai/gpt-5-mini")})
    before = folder.files()
    model.fault = replies.unknown_model()
    result = dragoman("translate", folder.root, "--json", "--concurrency", "1")
    assert (len(model.requests), result.json["error"]["kind"]) == (1, "configuration")
    assert result.json["error"]["message"].endswith(
        f"at L10N.md:5 to a model that the provider offers: {model.name}."
    )
    assert result.code and folder.files() == before
