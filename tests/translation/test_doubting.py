"""What follows from a doubt: a second request, then a mark or a failure."""

import pytest

from dragoman.config.loading import load_config
from dragoman.model.batch import Batch
from tests.support.batches import batch, need, send_until_settled
from tests.support.model import completion
from tests.support.trees import MemoryTree, l10n

LIMIT = "Files can be up to 25 MB in size."
RIGHT = "Dateien dürfen bis zu 25 MB groß sein."
WRONG = "Dateien dürfen bis zu 250 MB groß sein."
LONG = "You can change the name of the project at any time in the settings of your account."


def answers(model, *replies):
    model.script(*(completion({"translations": reply}) for reply in replies))


async def settle(model, first):
    return await send_until_settled(model, first, checks_meaning=True)


async def test_good_text_takes_one_request(model):
    answers(model, ["Abbrechen", RIGHT, "PDF", "OK"])
    accepted, failures = await settle(model, batch("Cancel", LIMIT, "PDF", "OK"))
    assert (len(accepted), failures, len(model.requests)) == (4, [], 1)


@pytest.mark.parametrize(
    ("second", "written"),
    [([RIGHT], RIGHT), ([WRONG], WRONG), ([""], WRONG), ([], WRONG), ([f"{RIGHT} " * 9], WRONG)],
    ids=["mended", "the same", "empty", "unusable", "a loop"],
)
async def test_a_doubted_string_goes_once_more_alone_with_the_reason(model, second, written):
    answers(model, ["Abbrechen", WRONG], second)
    accepted, failures = await settle(model, batch("Cancel", LIMIT))
    assert (accepted, failures) == ({"Cancel": "Abbrechen", LIMIT: written}, [])
    _, again = model.requests
    assert again.strings == [LIMIT]
    assert again.message["rejection"] == "it has 250 where the source has 25"


async def test_a_doubt_after_a_fault_of_structure_has_its_own_request(model):
    answers(model, [""], [WRONG], [RIGHT])
    assert await settle(model, batch(LIMIT)) == ({LIMIT: RIGHT}, [])


async def test_a_certain_doubt_that_stays_is_a_failure(model):
    model.translate = str
    accepted, [failure] = await settle(model, batch(LONG))
    assert accepted == {} and "it is still in English" in failure.message


async def test_what_a_person_left_untranslated_is_not_refused(model):
    model.translate = str
    update = need(LONG, previous=LONG.replace("project", "team"), previous_is_human=True)
    assert await settle(model, Batch([update])) == ({LONG: LONG}, [])


@pytest.mark.parametrize(
    ("settings", "model", "is_checked"),
    [
        ("meaning_checks:", "openai/any", True),
        ("meaning_checks: False", "openai/any", False),
        ("meaning_checks: true", "pseudo/accents", False),
    ],
)
def test_meaning_is_checked_unless_the_model_writes_no_real_language(settings, model, is_checked):
    tree = MemoryTree({"L10N.md": l10n(settings), "en/a.md": "Text"})
    assert load_config(tree, model=model).items[0].checks_meaning is is_checked
