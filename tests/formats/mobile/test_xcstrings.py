"""String catalogs: their messages, and what follows from one file holding every locale."""

import json
from pathlib import Path

import pytest

from dragoman.check.repository import check_repository
from dragoman.config.loading import load_config
from dragoman.model.failures import ConfigError
from dragoman.model.plans import Redo
from dragoman.state.survey import survey
from tests.support.catalogs import catalog, faults, filled, refusal
from tests.support.folders import l10n
from tests.support.replies import accepted, awkward_replies
from tests.support.string_catalogs import (
    localizations,
    message,
    plural,
    unit,
    with_localization,
    xcstrings,
)
from tests.support.trees import MemoryTree, translate_tree
from tests.support.working_copies import WorkingCopy

NAME = "A.xcstrings"
SAMPLE = (Path(__file__).parents[1] / "samples/app.xcstrings").read_text()
SMALL = xcstrings({"Close": {}, "open": message(en="Open", fr="Ouvrir")})


def config(*targets):
    return l10n(targets=list(targets or ["de", "fr"]), sources={"*.xcstrings": "{relpath}"})


def translated(content=SMALL):
    tree = MemoryTree({"L10N.md": config(), NAME: content})
    translate_tree(tree)
    return tree


def stale(tree):
    return [work.item.locale for work in survey(tree, load_config(tree), Redo.NOTHING).work]


def test_every_kind_of_message_is_translated_in_xcodes_layout():
    made = filled(NAME, SAMPLE, SAMPLE, "ja")
    assert made == xcstrings(json.loads(made)["strings"])
    notes = {"argNum": 1, "formatSpecifier": "lld", **plural(other="«%arg notes»")}
    assert localizations(made, "ja") == {
        "%lld files": plural(other="«%lld files»"),
        "Close": "«Close»",
        "Open": "«Open»",
        "press": {
            "variations": {"device": {"mac": unit("«Click here»"), "other": unit("«Tap here»")}}
        },
        "summary": {**unit("«Found %#@notes@»"), "substitutions": {"notes": notes}},
    }
    opened = catalog(NAME, made, made, "ja")
    assert opened.write({}, opened.values) == SAMPLE.encode()


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: json.dumps(json.loads(text), indent="\t", ensure_ascii=False),
        lambda text: json.dumps(json.loads(text), separators=(",", ":"), ensure_ascii=False),
    ],
)
def test_another_layout_is_kept(saved):
    assert filled(NAME, saved(SAMPLE), saved(SAMPLE)) == saved(filled(NAME, SAMPLE, SAMPLE))


@pytest.mark.parametrize("name", ["variations", "substitutions"])
def test_a_substitution_may_be_named_like_a_part_of_the_format(name):
    counted = {"argNum": 1, "formatSpecifier": "lld", **plural(other="%arg sizes")}
    english = {**unit(f"In %#@{name}@"), "substitutions": {name: counted}}
    source = xcstrings({"sizes": {"localizations": {"en": english}}})
    keys = [each.key for each in catalog(NAME, source, source, "ja").units]
    assert keys == ["sizes", f"sizes|{name}_other"]


def test_each_reply_is_read_back_as_it_was_meant():
    opened = catalog(NAME, xcstrings({"%@ has %lld": {}}))
    pairs = accepted(opened, opened.units[0], awkward_replies(["%@", "%lld"], seed=4, count=50))
    source = xcstrings({f"k{i:03}": message(en="%@ has %lld") for i in range(len(pairs))})
    made = catalog(NAME, source, source).write({f"k{i:03}": v for i, (_, v) in enumerate(pairs)})
    assert list(localizations(made, "de").values()) == [reply for reply, _ in pairs]


def test_the_source_stands_in_for_a_form_that_the_app_needs():
    made = catalog(NAME, SAMPLE, SAMPLE).write({"%lld files_one": "Eine Datei"})
    forms = localizations(made, "de")["%lld files"]["variations"]["plural"]
    assert forms == {"one": unit("Eine Datei"), "other": unit("%lld files", "new")}
    opened = catalog(NAME, made, made)
    assert (opened.values, opened.drafts) == ({"%lld files_one": "Eine Datei"}, {})


def device(**cases):
    return {"variations": {"device": cases}}


def substituted(text, **plurals):
    numbered = enumerate(plurals.items(), start=1)
    found = {name: {"argNum": n, "formatSpecifier": "lld", **each} for n, (name, each) in numbered}
    return {**unit(text), "substitutions": found}


OWN_SHAPES = [
    lambda one, other: plural(one=one, other=other),
    lambda one, other: substituted("%#@n@", n=plural(one=one, other=other)),
    lambda one, other: device(mac=unit(one), other=unit(other)),
    lambda one, other: device(mac=plural(one=one, other=other), other=unit(other)),
]


@pytest.mark.parametrize("shape", OWN_SHAPES)
def test_each_of_a_translators_own_variations_follows_the_source(shape):
    own = shape("%lld Datei", "%lld Dateien")
    tree = translated(xcstrings({"n": message(en="Files: %lld", de=own)}))
    assert localizations(tree[NAME], "de") == {"n": own}
    assert check_repository(tree, load_config(tree)).has_passed
    tree.edit(NAME, "Files:", "Notes:")
    assert not check_repository(tree, load_config(tree, locales=["de"])).has_passed
    run = translate_tree(tree, translate=str.lower, locales=["de"])
    assert {need.previous for need in run.needs} == {"%lld Datei", "%lld Dateien"}
    assert localizations(tree[NAME], "de") == {"n": shape("notes: %lld", "notes: %lld")}
    assert translate_tree(tree, locales=["de"]).changes == {}


def test_a_plural_whose_source_loses_its_number_becomes_a_single_text():
    own = plural(one="Eine Datei", other="%lld Dateien")
    tree = translated(xcstrings({"n": message(en="Files: %lld", de=own)}))
    tree[NAME] = with_localization(tree[NAME], "n", "en", "Notes")
    run = translate_tree(tree, translate=str.lower)
    assert localizations(tree[NAME], "de") == {"n": "notes"}
    assert any("Eine Datei" in finding.message for finding in run.findings)
    tree[NAME] = with_localization(tree[NAME], "n", "en", plural(one="A note", other="%lld notes"))
    assert translate_tree(tree, locales=["de"]).sent == ["A note", "%lld notes"]


def test_a_new_form_gets_the_words_that_a_translator_moved_into_a_plural():
    source = substituted("%#@n@ votes", n=plural(one="%arg", other="%arg"))
    forms = {"one": "%arg vote", "other": "%arg voix"}
    tree = translated(
        xcstrings({"k": message(en=source, fr=substituted("%#@n@", n=plural(**forms)))})
    )
    tree[NAME] = with_localization(tree[NAME], "later", "en", "Later")
    translate_tree(tree)
    wanted = substituted("%#@n@", n=plural(many="%arg voix", **forms))
    assert localizations(tree[NAME], "fr")["k"] == wanted


def test_substitutions_may_change_places_or_be_written_out():
    source = substituted(
        "%#@a@ by %#@b@", a=plural(other="%arg posts"), b=plural(other="%arg users")
    )
    swapped = substituted("%#@b@の%#@a@", a=plural(other="%lld件"), b=plural(other="%arg人"))
    strings = {"k": message(en=source, ja=swapped, ko="%2$lld명의 글 %1$lld개")}
    tree = MemoryTree({"L10N.md": config("ja", "ko"), NAME: xcstrings(strings)})
    assert translate_tree(tree).sent == []
    assert check_repository(tree, load_config(tree)).has_passed
    tree.edit(NAME, "の%#@a@", "の")
    assert not check_repository(tree, load_config(tree)).has_passed


@pytest.mark.parametrize(
    ("source", "own", "wanted"),
    [
        (
            substituted("Found %#@a@", a=plural(other="%arg posts")),
            substituted("%#@b@あり", b=plural(other="%arg件")),
            substituted("got %#@b@", b=plural(other="%arg件")),
        ),
        (substituted("Found %#@a@", a=plural(other="%arg posts")), "%lld件", "got %1$lld posts"),
        (
            device(mac=unit("Found it"), other=unit("Here")),
            "あり",
            device(mac=unit("got it"), other=unit("あり")),
        ),
    ],
)
def test_a_change_of_one_part_leaves_no_other_in_the_sources_language(source, own, wanted):
    tree = MemoryTree({"L10N.md": config("ja"), NAME: xcstrings({"k": message(en=source, ja=own)})})
    assert translate_tree(tree).sent == []
    tree.edit(NAME, "Found", "Got")
    assert len(translate_tree(tree, translate=str.lower).sent) == 1
    assert localizations(tree[NAME], "ja") == {"k": wanted}
    assert check_repository(tree, load_config(tree)).has_passed


def test_a_singular_never_moves_to_another_form_that_has_its_old_source():
    own = plural(one="%lld pole", few="%lld pola", other="%lld pól")
    strings = {"n": message(en=plural(one="%lld fields", other="%lld fields"), pl=own)}
    tree = MemoryTree({"L10N.md": config("pl"), NAME: xcstrings(strings)})
    translate_tree(tree, translate=str.lower)
    tree[NAME] = with_localization(
        tree[NAME], "n", "en", plural(one="%lld field", other="%lld fields")
    )
    tree[NAME] = with_localization(tree[NAME], "n", "pl", own)
    translate_tree(tree, translate=str.lower)
    forms = localizations(tree[NAME], "pl")["n"]["variations"]["plural"]
    assert forms["many"] == unit("%lld fields")


def test_an_excluded_message_takes_its_variants_along():
    strings = {"Press": message(en=device(mac=unit("Click"), other=unit("Tap"))), "Quit": {}}
    settings = l10n("exclude_keys: [Press]", sources={NAME: NAME})
    assert translate_tree(MemoryTree({"L10N.md": settings, NAME: xcstrings(strings)})).sent == [
        "Quit"
    ]


def test_text_that_needs_review_guides_a_new_translation():
    source = xcstrings({"Open": message(de=unit("Auf", "needs_review"))})
    opened = catalog(NAME, source, source)
    assert (opened.values, opened.drafts) == ({}, {"Open": "Auf"})
    assert localizations(opened.write({"Open": "Auf"}), "de") == {"Open": "Auf"}


def test_a_long_key_and_a_shortcuts_phrases_are_translated():
    phrases = {"stringSet": {"state": "new", "values": ["Open ${app}", "Start ${app}"]}}
    source = xcstrings({"Word " * 200: {"comment": "Long"}, "s": message(en=phrases)})
    made = localizations(filled(NAME, source, source), "de")
    assert made["s"]["stringSet"]["values"] == ["«Open ${app}", "Start ${app}»"]
    assert faults(catalog(NAME, source), "s", "Öffne die App") == ["s: it lost ${app}"]
    assert len(made) == 2


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (SMALL.replace('"Open"', "7"), 7, "open: a value must be a string"),
        (SMALL.replace('"1.0"', '"1.0" // note'), 24, "not valid JSON for Xcode"),
        ("[]", 1, "a string catalog needs `sourceLanguage` and `strings`"),
        (xcstrings({}, "de"), 2, "its source language is de, but L10N.md has en"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(content, line, cause):
    error = refusal(NAME, content)
    assert (error.line, error.cause) == (line, cause)


def test_it_must_be_its_own_target():
    files = {"L10N.md": l10n(sources={NAME: "{locale}/"}), NAME: SMALL}
    with pytest.raises(ConfigError, match="must be that file itself"):
        load_config(MemoryTree(files))


def test_a_locale_is_stale_only_for_its_own_part_or_the_sources():
    tree = translated()
    assert stale(tree) == []
    tree[NAME] = with_localization(tree[NAME], "Close", "it", "Chiudi")
    assert stale(tree) == []
    tree[NAME] = with_localization(tree[NAME], "Close", "fr", "Fermer")
    assert stale(tree) == ["fr"]
    assert translate_tree(tree).sent == []
    tree[NAME] = with_localization(tree[NAME], "open", "en", "Open it")
    assert translate_tree(tree).sent == ["Open it", "Open it"]
    assert (stale(tree), localizations(tree[NAME], "fr")["Close"]) == ([], "Fermer")


def test_force_replaces_one_locale_only():
    tree = translated()
    french = localizations(tree[NAME], "fr")
    assert translate_tree(tree, Redo.FORCE, str.upper, ["de"]).sent == ["Close", "Open"]
    assert localizations(tree[NAME], "fr") == french


def test_a_locale_that_leaves_and_returns_keeps_its_texts_and_their_records():
    tree = translated()
    tree["L10N.md"] = config("fr")
    assert translate_tree(tree).changes == {}
    tree["L10N.md"] = config()
    assert stale(tree) == []


@pytest.mark.parametrize("mark", [{"extractionState": "stale"}, {"shouldTranslate": False}])
def test_a_key_that_is_set_aside_and_returns_keeps_its_records(mark):
    files = message(en=plural(one="%lld file", other="%lld files"))
    tree = translated(xcstrings({"Close": {}, "files": files, "open": message(en="Open")}))
    locks = [f".dragoman/{NAME}.{code}.lock" for code in ("de", "fr")]
    strings = json.loads(tree[NAME])["strings"]
    records = [tree[lock].splitlines()[2:] for lock in locks]
    tree[NAME] = xcstrings(strings | {key: strings[key] | mark for key in ("files", "open")})
    assert translate_tree(tree).sent == []
    assert [tree[lock].splitlines()[2:] for lock in locks] == records

    tree[NAME] = with_localization(xcstrings(strings), "open", "en", "Open it")
    assert translate_tree(tree).sent == ["Open it", "Open it"]
    assert not any(" human:" in tree[lock] for lock in locks)


def test_records_follow_a_renamed_file_and_go_with_a_deleted_one():
    tree = translated()
    tree.move(NAME, "B.xcstrings")
    tree.edit("B.xcstrings", '"Open"', '"Open it"')
    assert translate_tree(tree).sent == ["Open it", "Open it"]
    locks = {".dragoman/B.xcstrings.de.lock", ".dragoman/B.xcstrings.fr.lock"}
    assert set(tree.paths()) == {"L10N.md", "B.xcstrings", *locks}
    tree.apply({"B.xcstrings": None, "C.xcstrings": xcstrings({"Something else": {}})})
    translate_tree(tree)
    assert locks.isdisjoint(tree.paths())


def test_a_copy_of_the_file_keeps_its_own_translations():
    tree = translated()
    tree["B.xcstrings"] = with_localization(SMALL, "Close", "it", "Chiudi")
    translate_tree(tree)
    assert localizations(tree["B.xcstrings"], "it") == {"Close": "Chiudi"}


def test_history_shows_which_adopted_text_is_outdated(tmp_path):
    copy = WorkingCopy(tmp_path, {"L10N.md": config("fr"), NAME: SMALL})
    copy.commit({NAME: with_localization(copy[NAME], "open", "en", "Open it")})
    copy.commit({NAME: with_localization(copy[NAME], "Close", "fr", "Fermer")})
    assert [(need.phrase.text, need.previous) for need in copy.translate().needs] == [
        ("Open it", "Ouvrir")
    ]


def test_history_dates_each_form_and_forgives_a_rewording_that_was_undone(tmp_path):
    own = message(en="Files: %lld", de=plural(one="Eine Datei", other="%lld Dateien"))
    strings = {"n": own, "open": message(en="Open", de="Öffnen")}
    copy = WorkingCopy(tmp_path, {"L10N.md": config("de"), NAME: xcstrings(strings)})
    for old, new in [("Open", "Start"), ("Files:", "Notes:"), ("Eine Datei", "Eine Notiz")]:
        copy.commit({NAME: copy[NAME].replace(old, new)})
    copy.commit({NAME: copy[NAME].replace("Start", "Open")})
    assert [need.previous for need in copy.translate().needs] == ["%lld Dateien"]


def test_history_restores_deleted_lockfiles(tmp_path):
    copy = WorkingCopy(tmp_path, {"L10N.md": config(), NAME: SMALL})
    copy.translate()
    copy.git("rm", "-r", ".dragoman")
    copy.commit({NAME: with_localization(copy[NAME], "open", "en", "Open it")})
    needs = copy.translate().needs
    assert [(need.phrase.text, need.previous_is_human) for need in needs] == [
        ("Open it", False),
        ("Open it", True),
    ]


def test_a_damaged_set_of_phrases_beside_a_text_is_refused():
    damaged = {"localizations": {"en": {**unit("Close"), "stringSet": []}}}
    assert "`stringSet` must be an object" in refusal(NAME, xcstrings({"Close": damaged})).cause
