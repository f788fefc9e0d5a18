"""A text that left with its source comes back with it, at no cost."""

import pytest

from dragoman.model.plans import Redo
from tests.support.working_copies import TEXTS, WorkingCopy, content

pytestmark = pytest.mark.slow

WITHOUT = {key: text for key, text in TEXTS.items() if key != "old"}
REWORDED = {**TEXTS, "old": TEXTS["old"].replace("thirty", "seven")}


@pytest.fixture(params=["a.md", "a.json"])
def name(request):
    return request.param


@pytest.fixture
def site(tmp_path, name):
    """With a person's edit that no lockfile knows yet."""
    site = WorkingCopy(tmp_path / "site", {f"en/{name}": content(name, TEXTS)})
    site.translate()
    site.edit(f"de/{name}", r"DE\d+ Old", "Mensch Old")
    site.commit()
    return site


def put(site, name, texts, **options):
    site.commit({f"en/{name}": content(name, texts)})
    return site.translate(**options)


@pytest.mark.parametrize("is_recorded", [False, True])
@pytest.mark.parametrize("texts", [WITHOUT, REWORDED, {}], ids=["deleted", "reworded", "emptied"])
def test_a_reverted_change_brings_the_text_back(site, name, texts, is_recorded):
    if is_recorded:
        site.translate()
    before = sorted(line.strip(" ,") for line in site[f"de/{name}"].splitlines())
    put(site, name, texts)
    site.commit({"other": "Time passes."})
    assert put(site, name, TEXTS).needs == []
    assert sorted(line.strip(" ,") for line in site[f"de/{name}"].splitlines()) == before
    assert [need.previous_is_human for need in put(site, name, REWORDED).needs] in ([], [True])


@pytest.mark.parametrize("is_at_once", [False, True])
def test_a_text_follows_its_source_to_another_file(site, name, is_at_once):
    site.write({f"en/{name}": content(name, {"night": TEXTS["night"], "help": TEXTS["help"]})})
    if not is_at_once:
        site.translate()
    moved = {"pick": TEXTS["pick"], "old": TEXTS["old"]}
    assert put(site, f"new/{name}", moved).needs == []
    assert "DE2 Pick" in site[f"de/new/{name}"]
    assert "Mensch Old" in site[f"de/new/{name}"]
    assert " human:" in site[f".dragoman/de/new/{name}.lock"]


def test_a_text_follows_from_a_file_that_was_dissolved(site, name):
    put(site, f"big/{name}", {f"k{n}": f"Sentence number {n} of many." for n in range(9)})
    texts = {f"k{n}": f"Sentence number {n} of many." for n in range(9)} | {"old": TEXTS["old"]}
    site.write({f"en/{name}": None})
    assert put(site, f"big/{name}", texts).needs == []
    assert "Mensch Old" in site[f"de/big/{name}"]


@pytest.mark.parametrize("has_lockfile", [False, True])
def test_a_file_that_is_split_off_gets_nothing_from_an_old_copy(site, name, has_lockfile):
    site.translate()
    site.git("mv", f"en/{name}", f"en/new-{name}")
    site.write({f"de/new-{name}": site[f"de/{name}"].replace("Mensch", "Person")})
    site.write({} if has_lockfile else {f".dragoman/de/{name}.lock": None})
    site.commit()
    site.translate()
    site.edit(f"de/new-{name}", "Person Old", "Besser Old")
    site.commit()
    rest = {key: text for key, text in TEXTS.items() if key != "night"}
    site.write({f"en/new-{name}": content(name, {"night": TEXTS["night"]})})
    assert put(site, f"split-{name}", rest).needs == []
    assert "Besser Old" in site[f"de/split-{name}"]


def test_a_path_that_was_used_twice_moves_twice(site, name):
    site.git("mv", f"en/{name}", f"en/first-{name}")
    site.translate()
    put(site, name, {key: text[::-1] for key, text in TEXTS.items()})
    site.edit(f"de/{name}", r"DE\d+", "Mensch")
    second = site[f"de/{name}"]
    site.git("mv", f"en/{name}", f"en/second-{name}")
    site.write({f".dragoman/de/{name}.lock": None})
    site.commit()
    assert site.translate().needs == []
    assert site[f"de/second-{name}"] == second
    assert not (site.root / "de" / name).exists()


def test_adopted_text_that_the_first_run_removed_comes_back(tmp_path):
    files = {"en/a.md": "# Backups\n\nOne a day.\n", "de/a.md": "# Kopien\n\nEine am Tag.\n"}
    site = WorkingCopy(tmp_path, files)
    assert put(site, "a.md", {"": "# Backups"}).codes == ["human-text-removed"]
    site.commit({"en/a.md": files["en/a.md"]})
    assert site.translate().needs == []
    assert site["de/a.md"] == files["de/a.md"]


@pytest.mark.parametrize("is_at_once", [False, True])
def test_a_persons_text_follows_a_source_that_moves_reworded(site, name, is_at_once):
    site.write({f"en/{name}": content(name, WITHOUT)})
    if not is_at_once:
        site.translate()
    [need] = put(site, f"new/{name}", {"old": REWORDED["old"]}).needs
    assert (need.previous[:10], need.previous_is_human) == ("Mensch Old", True)


def test_a_text_that_left_while_it_was_outdated_comes_back_as_such(site, name):
    site.commit({f"en/{name}": content(name, REWORDED)})
    put(site, name, {})
    [need] = put(site, name, REWORDED).needs
    assert need.previous.startswith("Mensch Old")


def test_later_work_of_a_person_is_updated_not_replaced(site, name):
    put(site, name, REWORDED)
    site.edit(f"de/{name}", r"DE\d+ Old", "Besser Old")
    site.commit()
    [need] = put(site, name, TEXTS).needs
    assert need.previous.startswith("Besser")


@pytest.mark.parametrize("name", ["a.json"])
def test_a_value_that_a_person_deletes_is_translated_anew(site, name):
    for texts in (REWORDED, TEXTS):
        put(site, name, texts)
    site.edit("de/a.json", '.*"Mensch.*\n', "")
    assert len(site.translate().needs) == 1


def test_a_deleted_target_is_translated_anew(site, name):
    site.commit({f"de/{name}": None, f".dragoman/de/{name}.lock": None})
    assert len(site.translate().needs) == 4


def test_neither_force_nor_new_guidance_takes_a_models_old_text(site, name):
    put(site, name, {"help": TEXTS["help"]})
    site.write({"L10N.md": site["L10N.md"] + "Be formal.\n"})
    assert len(put(site, name, TEXTS, commit=False).needs) == 2
    assert len(site.translate(Redo.FORCE).needs) == 4


@pytest.mark.parametrize("name", ["a.md"])
def test_an_addition_on_the_subject_of_a_deleted_block_stays(site, name):
    put(site, name, WITHOUT)
    note = "Old " + " ".join(TEXTS["old"].split()[1:4]) + " gilt hier nicht mehr."
    site.commit({f"de/{name}": f"{site[f'de/{name}']}\n{note}\n"})
    assert site.translate().needs == []
    assert note in site[f"de/{name}"]
