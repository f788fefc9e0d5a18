"""An existing translation is taken over for the source as it stood when it was written."""

import re

import pytest

from dragoman.check.repository import check_repository
from tests.support.trees import l10n
from tests.support.working_copies import LINKS, TEXTS, WorkingCopy, content

pytestmark = pytest.mark.slow

GERMAN = {
    "night": "Das Werkzeug kopiert jede Nacht Ihre Dateien.",
    "pick": "Wählen Sie einen Stand und drücken Sie den Knopf.",
    "old": "Alte Stände werden *immer* nach dreißig Tagen gelöscht.",
    "help": "Schreiben Sie dem Team, wenn etwas schiefgeht.",
}


@pytest.fixture(params=["a.md", "a.json"])
def name(request):
    return request.param


@pytest.fixture
def site(tmp_path, name):
    files = {f"en/{name}": content(name, TEXTS), f"de/{name}": content(name, GERMAN)}
    return WorkingCopy(tmp_path / "site", files)


def updates(site):
    return [(need.previous, need.previous_is_human) for need in site.translate().needs]


def change(site, path, old, new):
    site.edit(path, old, new)
    site.commit()


def test_what_changed_since_is_updated_even_after_other_fixes(site, name):
    change(site, f"en/{name}", "thirty", "seven")
    change(site, f"de/{name}", "Knopf", "Schalter")
    assert site.check() == (["outdated"], False)
    assert updates(site) == [(GERMAN["old"], True)]
    assert "Schalter" in site[f"de/{name}"]


def test_what_a_translator_updated_later_is_current(site, name):
    change(site, f"en/{name}", "thirty", "seven")
    change(site, f"de/{name}", "Tagen", "oder sieben Tagen")
    assert site.check() == ([], True)
    assert updates(site) == []


def test_a_source_that_changed_and_changed_back_is_current(site, name):
    change(site, f"en/{name}", "thirty", "seven")
    change(site, f"de/{name}", "Knopf", "Schalter")
    change(site, f"en/{name}", "seven", "thirty")
    assert updates(site) == []


def test_a_source_that_was_only_shortened_has_changed(site, name):
    change(site, f"en/{name}", " and press the button", "")
    change(site, f"de/{name}", "Team", "Support")
    assert updates(site) == [(GERMAN["pick"], True)]


def test_a_translation_from_a_branch_is_for_the_source_on_that_branch(site, name):
    site.git("switch", "--create", "fix")
    change(site, f"de/{name}", "Alte", "Frühere")
    site.git("switch", "main")
    change(site, f"en/{name}", "thirty", "seven")
    site.git("merge", "fix")
    assert updates(site) == [(GERMAN["old"].replace("Alte", "Frühere"), True)]


def test_history_is_followed_through_a_rename_with_an_edit(site, name):
    change(site, f"en/{name}", "thirty", "seven")
    (site.root / "docs").mkdir()
    site.git("mv", "en", "de", "docs")
    site.edit(f"docs/de/{name}", "Knopf", "Schalter")
    sources = {"docs/en/*": "docs/{locale}/{relpath}"}
    site.commit({"L10N.md": l10n("", targets="[de]", sources=sources)})
    assert updates(site) == [(GERMAN["old"], True)]


@pytest.mark.parametrize("name", ["a.json"])
@pytest.mark.parametrize("days", ["thirty", "seven"])
def test_a_key_that_had_left_its_source_keeps_the_source_that_it_had(site, days):
    site.commit({"en/a.json": content("a.json", {"help": TEXTS["help"]})})
    site.translate()
    site.commit({"en/a.json": content("a.json", TEXTS).replace("thirty", days)})
    assert updates(site) == [(GERMAN["old"], True)] * (days == "seven")


def test_a_source_that_was_overwritten_with_its_translation_loses_no_text(site, name):
    fixed = site[f"de/{name}"].replace("Knopf", "Schalter")
    site.commit({f"en/{name}": fixed, f"de/{name}": fixed})
    site.commit({f"en/{name}": content(name, TEXTS)})
    assert updates(site) == [(GERMAN["pick"].replace("Knopf", "Schalter"), True)]


def test_a_shallow_clone_says_that_it_cannot_tell(site, name, tmp_path):
    change(site, f"en/{name}", "thirty", "seven")
    assert site.clone(tmp_path / "ci", "--depth=1").check()[0] == ["checkout"]


@pytest.mark.parametrize("is_edited", [False, True])
def test_what_a_shallow_clone_adopted_is_dated_once_history_is_there(
    site, name, tmp_path, is_edited
):
    change(site, f"en/{name}", "thirty", "seven")
    change(site, f"en/{name}", TEXTS["pick"], "Nothing ever leaves your own network.")
    ci = site.clone(tmp_path / "ci", "--depth=1")
    before = ci[f"de/{name}"]
    assert (updates(ci), ci[f"de/{name}"]) == ([], before)
    assert ci.check() == (["checkout"], True)
    tree, config, *_ = ci.survey()
    assert check_repository(tree, config).coverage["de"].percent == 99
    if is_edited:
        change(ci, f"de/{name}", "Team", "Büro")

    ci.git("fetch", "--unshallow")

    assert ci.check() == (["outdated", "outdated"], False)
    assert updates(ci) == [(GERMAN["pick"], True), (GERMAN["old"], True)]
    assert ci.check() == ([], True)
    assert ci.survey()[3] == {}


@pytest.mark.parametrize("name", ["a.md"])
def test_a_page_is_aligned_with_the_source_that_it_was_written_for(site):
    texts = {"new": "Nothing leaves your network.", **TEXTS}
    del texts["help"]
    site.commit({"en/a.md": content("a.md", texts)})
    change(site, "de/a.md", "Knopf", "Schalter")
    site.commit({"de/a.md": site["de/a.md"].replace("*", "_")})
    before = site["de/a.md"]
    run = site.translate()
    assert (run.sent, run.codes) == ([texts["new"]], ["human-text-removed"])
    kept = before.replace(f"\n{GERMAN['help']}\n", "")
    assert site["de/a.md"] == f"DE1 {texts['new']}\n\n{kept}"


@pytest.mark.parametrize("verb", ["kept", "hidden"])
@pytest.mark.parametrize(("name", "link"), LINKS)
def test_a_sweep_over_links_does_not_make_a_text_current(tmp_path, name, link, verb):
    texts = {"en": f"All is kept, as {link} says.", "de": f"Alles bleibt, so steht es in {link}."}
    files = {f"{locale}/{name}": content(name, {"a": text}) for locale, text in texts.items()}
    site = WorkingCopy(tmp_path, files)
    change(site, f"en/{name}", "kept", verb)
    for old, new in ("v1", "v2"), ("v2", "v3"):
        site.commit({path: site[path].replace(old, new) for path in files})
    assert len(updates(site)) == (verb == "hidden")


@pytest.mark.parametrize("verb", ["keeps", "hides"])
def test_nor_does_a_sweep_over_a_name(tmp_path, name, verb):
    texts = {"en": "Acme 1.2 keeps all your files.", "de": "Acme 1.2 behält alle Ihre Dateien."}
    files = {f"{locale}/{name}": content(name, {"a": text}) for locale, text in texts.items()}
    site = WorkingCopy(tmp_path, files)
    change(site, f"en/{name}", "keeps", verb)
    for old, new in ("Acme", "Zenith"), ("1.2", "1.3"):
        site.commit({path: site[path].replace(old, new) for path in files})
    assert len(updates(site)) == (verb == "hides")


LINTED = [("[Acme]", "[Acme][]"), ("Acme", "*Acme*"), ("Acme", "`Acme`"), (" [", ": [")]


@pytest.mark.parametrize("verb", ["kept", "hidden"])
@pytest.mark.parametrize(("old", "new"), LINTED)
@pytest.mark.parametrize("when", ["before adoption", "after a run", "with the rewording"])
def test_nor_does_a_sweep_over_markup_or_punctuation(tmp_path, name, old, new, verb, when):
    texts = {"en": "All is kept, says [Acme] here.", "de": "Alles bleibt, sagt [Acme] hier."}
    files = {f"{locale}/{name}": content(name, {"a": text}) for locale, text in texts.items()}
    site = WorkingCopy(tmp_path, files)
    if when != "before adoption":
        site.translate()
        site.commit()
    site.edit(f"en/{name}", "kept", verb)
    if when != "with the rewording":
        site.commit()
    site.commit({path: site[path].replace(old, new) for path in files})
    assert len(updates(site)) == (verb == "hidden")


def test_a_translator_who_skips_a_version_has_made_no_sweep(tmp_path, name):
    texts = {"en": "Rule 1 holds for 1 days.", "de": "Regel 1 gilt 1 Tage."}
    files = {f"{code}/{name}": content(name, {"a": texts[code], "b": "Ok."}) for code in texts}
    site = WorkingCopy(tmp_path, files)
    change(site, f"en/{name}", "1 days", "2 days")
    change(site, f"de/{name}", "Ok", "Gut")
    change(site, f"en/{name}", "2 days", "3 days")
    change(site, f"de/{name}", "1 Tage", "3 Tage")
    assert updates(site) == []


def test_old_code_follows_its_source_and_keeps_a_translated_comment(tmp_path):
    page = "{}\n\n```sh\n# {}\nbackup\nprune 30\n```\n"
    files = {"en/a.md": page.format("Run it.", "Daily"), "de/a.md": page.format("Los.", "Täglich")}
    site = WorkingCopy(tmp_path, files)
    change(site, "en/a.md", "30", "7")
    change(site, "de/a.md", "Los", "Starten")
    assert updates(site) == []
    assert site["de/a.md"] == page.format("Starten.", "Täglich").replace("30", "7")


def test_sections_that_were_translated_later_are_not_translated_again(tmp_path):
    def page(heading, verb, names):
        return "".join(f"## {heading} `{name}`\n\n{verb} `{name} --all`.\n\n" for name in names)

    site = WorkingCopy(
        tmp_path / "site", {"en/a.md": page("Step", "Run", "a"), "de/a.md": page("Teil", "Tu", "a")}
    )
    site.commit({"en/a.md": page("Step", "Run", "abcd")})
    german = page("Teil", "Tu", "acd").replace("Tu `c", "Tu dazu, wenn es sonst nichts gibt, `c")
    site.commit({"de/a.md": german})
    site.commit({"en/a.md": page("Step", "Run", "abcde")})
    run = site.translate()
    assert (run.codes, run.replacements) == ([], [])
    assert re.findall(r"`(\w) --all`", site["de/a.md"]) == list("abcde")


def rules(words, days):
    return "".join(f"{words.format(index, count)}\n\n" for index, count in enumerate(days))


ENGLISH_RULE, GERMAN_RULE = (
    "Rule {} of part 9 holds for {} days.",
    "Regel {} von Teil 9 gilt {} Tage.",
)


@pytest.mark.parametrize(
    ("translated", "today"),
    [
        ([2, 1, 4, 3, 2, 2], [2, 3, 5, 3, 2, 3]),
        ([1, 5, 1, 3, 1, 4], [2, 5, 1, 3, 3, 4]),
        ([1, 2, 1, 3, 1, 3], [1, 2, 1, 3, 2, 3]),
    ],
)
def test_a_number_that_a_translator_followed_is_current(tmp_path, translated, today):
    first = {"en/a.md": rules(ENGLISH_RULE, [1] * 6), "de/a.md": rules(GERMAN_RULE, [1] * 6)}
    site = WorkingCopy(tmp_path, first)
    site.commit({"en/a.md": rules(ENGLISH_RULE, translated)})
    site.commit({"en/a.md": rules(ENGLISH_RULE, [*translated[:-1], today[-1]])})
    site.git("switch", "--create", "translation", "HEAD~")
    site.commit({"de/a.md": rules(GERMAN_RULE, translated)})
    site.git("merge", "main")
    site.commit({"en/a.md": rules(ENGLISH_RULE, today)})
    behind = [index for index in range(6) if translated[index] != today[index]]
    assert updates(site) == [(GERMAN_RULE.format(i, translated[i]), True) for i in behind]


@pytest.mark.parametrize("german", ["Alte Stände bleiben 14 Tage.", "Nach 14 Tagen ist Schluss."])
def test_a_number_that_was_followed_once_and_changed_again_is_outdated(tmp_path, german):
    files = {
        "en/a.md": "Old ones stay for 30 days.\n\nPort 80 is open.\n",
        "de/a.md": "Alte Stände bleiben 30 Tage.\n\nPort 80 ist offen.\n",
    }
    site = WorkingCopy(tmp_path, files)
    site.commit(
        {
            "en/a.md": "Old ones stay for 14 days.\n\nPort 81 is open.\n",
            "de/a.md": f"{german}\n\nPort 81 ist offen.\n",
        }
    )
    change(site, "en/a.md", "14", "7")
    change(site, "de/a.md", r"\.", "!")
    assert updates(site) == [(german.replace(".", "!"), True)]


def test_a_version_whose_excerpt_lacks_an_anchor_is_read_whole(tmp_path):
    source = (
        "save: &save Save it\nwait: Wait thirty days\nmore:\n  - *save\n  - Wait thirty hours\n"
    )
    german = "save: &save Sichern\nwait: Dreißig Tage\nmore:\n  - *save\n  - Dreißig Stunden\n"
    site = WorkingCopy(tmp_path, {"en/a.yml": source, "de/a.yml": german})
    site.commit({"en/a.yml": source.replace("thirty", "seven")})
    assert updates(site) == [("Dreißig Tage", True), ("Dreißig Stunden", True)]


def test_two_paragraphs_that_were_always_one_in_the_translation_are_not_said_twice(tmp_path):
    fused = f"{GERMAN['old']} {GERMAN['help']} Siehe `help`."
    files = {
        "en/a.md": f"# Backup\n\nRun `go`.\n\n{TEXTS['old']}\n\n{TEXTS['help']} See `help`.\n",
        "de/a.md": f"# Sicherung\n\nStarte `go`.\n\n{fused}\n",
    }
    site = WorkingCopy(tmp_path / "site", files)
    change(site, "de/a.md", "Starte", "Nimm")
    assert [previous for previous, is_human in updates(site) if is_human] == [
        fused.replace("*", "")
    ]
    assert fused not in site["de/a.md"] and "Nimm `go`." in site["de/a.md"]


def test_a_box_that_both_gained_last_is_not_taken_for_an_older_one(tmp_path):
    def page(first, *blocks):
        return "\n\n".join([first, *blocks]) + "\n"

    def box(text, kind="warning"):
        return f"::: {kind}\n{text}\n:::"

    steps = [f"Run `step{n}` now." for n in range(6)]
    schritte = [f"Starte jetzt `step{n}`." for n in range(6)]
    old = [*steps[:3], box("Only for `gki` devices."), "## Steps", *steps[3:]]
    alt = [*schritte[:3], box("Nur für `gki`-Geräte.", "警告"), "## Schritte", *schritte[3:]]
    files = {"en/a.md": page("# Build", *old), "de/a.md": page("# Bauen", *alt)}
    site = WorkingCopy(tmp_path / "site", files)
    change(
        site, "en/a.md", steps[-1], "\n\n".join([steps[-1], *(f"Wait `{n}`." for n in "uvwxyz")])
    )
    change(site, "en/a.md", "`gki` devices", "new `gki` devices")
    site.edit("en/a.md", "# Build\n", f"# Build\n\n{box('Use `ddk` from now on.')}\n")
    change(site, "de/a.md", "# Bauen\n", f"# Bauen\n\n{box('Nimm ab jetzt `ddk`.')}\n")
    site.translate()
    fences = re.findall("(?m)^:::.*", site["de/a.md"])
    assert fences == ["::: warning", ":::", "::: 警告", ":::"]
    assert f"{box('Nimm ab jetzt `ddk`.')}\n\n{schritte[0]}" in site["de/a.md"]


@pytest.mark.parametrize("stub", [None, "", "To do.\n"])
def test_an_original_counts_for_the_source_that_was_translated_from_it(tmp_path, stub):
    site = WorkingCopy(tmp_path, {"en/a.md": stub, "de/a.md": content("a.md", GERMAN)})
    site.commit({"en/a.md": content("a.md", TEXTS)})
    change(site, "en/a.md", "thirty", "seven")
    change(site, "de/a.md", "Knopf", "Schalter")
    assert updates(site) == [(GERMAN["old"], True)]


def linking(text, address):
    return f"# Acme\n\n{text} [1]({address}) [2](https://acme.test/).\n"


@pytest.mark.parametrize("own", ["https://a.test/de/guide", "https://wiki.test/Anleitung"])
def test_a_translators_own_address_outlives_the_update_of_its_text(tmp_path, own):
    files = {"en/a.md": linking("Read", "https://a.test/en/guide"), "de/a.md": linking("Lies", own)}
    site = WorkingCopy(tmp_path, files)
    change(site, "en/a.md", "Read", "Do not read")
    assert len(updates(site)) == 1
    assert f"[1]({own}) [2](https://acme.test/)" in site["de/a.md"]


@pytest.mark.parametrize("held", ["https://a.test/old", "https://wiki.test/Alt"])
def test_it_gives_way_where_the_source_links_elsewhere_by_now(tmp_path, held):
    files = {"en/a.md": linking("Read", "https://a.test/old"), "de/a.md": linking("Lies", held)}
    site = WorkingCopy(tmp_path, files)
    site.commit({"en/a.md": linking("Do not read", "https://a.test/new")})
    change(site, "de/a.md", "Acme", "Acme!")
    assert len(updates(site)) == 1
    assert "[1](https://a.test/new)" in site["de/a.md"]
