"""The glossary that DeepL holds for the length of a command."""

import pytest

from dragoman.model.items import Item, Term
from dragoman.model.timing import Timing
from dragoman.providers.deepl_glossaries import TemporaryGlossary
from dragoman.providers.replies import ProviderError
from tests.support.analysis import DeepLWithGlossaries
from tests.support.folders import l10n
from tests.support.model import Response

ITEM = Item("a.md", "de/a.md", "de", model="deepl/default", glossary=(Term("owl", "Eule"),))


@pytest.fixture
def deepl():
    with DeepLWithGlossaries() as stand_in:
        yield stand_in


def glossary_of(deepl, owner="/a"):
    return TemporaryGlossary(owner, [ITEM], deepl.credential, Timing(backoff_start=0.001))


def test_translate_and_evaluate_send_the_terms_and_leave_nothing(
    folder, deepl, translate, dragoman, monkeypatch
):
    monkeypatch.setenv("DEEPL_API_KEY", deepl.key)
    monkeypatch.setenv("DEEPL_BASE_URL", deepl.url)
    files = {
        "docs/a.md": "An owl.\n",
        "de/a.md": "Eine Eule.\n",
        "t.csv": "en,de,fr\nowl,Eule,hibou\n",
    }
    folder.write({"L10N.md": l10n("glossary: t.csv", targets="[de, fr]"), **files})
    held = []
    deepl.fault = lambda request: (
        held.append(deepl.dictionaries) if "text" in request.text else None
    )

    assert translate("--model", deepl.name).code == 0
    monkeypatch.chdir(folder.root)
    assert dragoman("evaluate", "--model", deepl.name, "--locale", "de").code == 0

    assert held == [{"fr": {"owl": "hibou"}}, {"de": {"owl": "Eule"}}]
    assert all(body["glossary_id"] for body in deepl.translations)
    assert deepl.glossaries == {}


async def test_what_a_killed_command_left_is_taken_over_or_deleted_in_time(deepl):
    left = await glossary_of(deepl).id_for(ITEM)
    assert await glossary_of(deepl).id_for(ITEM) == left

    other = glossary_of(deepl, "/b")
    assert await other.id_for(ITEM) == ""
    assert "without the glossary: the DeepL account has no room" in other.warnings[0].message

    deepl.creation_time = "2020-01-01T00:00:00.000Z"
    assert await glossary_of(deepl, "/b").id_for(ITEM) not in ("", left)
    deepl.glossaries = {"theirs": ("A person's", {})}
    assert await glossary_of(deepl).id_for(ITEM) == ""


async def test_an_outage_is_waited_out_once(deepl):
    deepl.script(None, Response({}, 503))
    assert await glossary_of(deepl).id_for(ITEM)

    deepl.fault, glossary = Response({}, 503), glossary_of(deepl)
    deepl.requests.clear()
    for _ in range(2):
        with pytest.raises(ProviderError):
            await glossary.id_for(ITEM)
    assert len(deepl.requests) == Timing.request_attempts
