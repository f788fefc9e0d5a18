"""Text is current only where history shows that it was written for today's source."""

import re
import shutil

import pytest

from dragoman.model.plans import Redo
from tests.support.working_copies import LINKS, TEXTS, WorkingCopy, content

pytestmark = pytest.mark.slow

SEVEN = TEXTS["old"].replace("thirty", "seven")
PASSES, STALE, OUTDATED = ([], True), (["stale"], False), (["outdated"], False)
UNCONFIRMED = ["unconfirmed"], True


class Site(WorkingCopy):
    """One source, translated once."""

    def __init__(self, root, name, settings="", files=None):
        self.source, self.target = f"en/{name}", f"de/{name}"
        self.lockfile = f".dragoman/{self.target}.lock"
        super().__init__(root, {self.source: content(name, TEXTS), **(files or {})}, settings)
        self.translate()

    def change_source(self):
        self.edit(self.source, "thirty", "seven")
        self.commit()

    def fix(self, word="Old"):
        self.edit(self.target, rf"DE\d+ {word}", f"Mensch {word}")

    def fix_on_a_branch(self):
        self.git("switch", "--create", "fix")
        self.fix()
        self.commit()
        self.git("switch", "main")


@pytest.fixture(params=["a.md", "a.json"])
def name(request):
    return request.param


@pytest.fixture
def site(tmp_path, name):
    return Site(tmp_path / "site", name)


@pytest.fixture
def page(tmp_path):
    return Site(tmp_path / "site", "a.md")


def assert_human_text_is_updated(site):
    [need] = site.translate().needs
    assert need.previous_is_human
    assert need.previous.startswith("Mensch Old")
    assert "seven" in site[site.target]
    assert site.check() == PASSES


@pytest.mark.parametrize("is_updated", [False, True])
@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("merge --no-ff --no-commit", OUTDATED),
        ("merge --squash", UNCONFIRMED),
        ("cherry-pick --no-commit", UNCONFIRMED),
    ],
)
def test_a_late_fix_does_not_hide_a_change_of_its_source(site, command, verdict, is_updated):
    site.fix_on_a_branch()
    site.change_source()
    if is_updated:
        site.translate()
    site.git(*command.split(), "--strategy-option=theirs", "fix")
    assert site.check() == verdict
    site.commit()
    assert site.check() == verdict
    assert_human_text_is_updated(site)


def test_an_update_that_fits_is_confirmed_once(site):
    site.change_source()
    site.edit(site.target, r'DE\d+ Old[^"\n]*', "Nach *sieben* Tagen ist Schluss.")
    word = "<g1>sieben</g1>" if site.target.endswith(".md") else "*sieben*"
    run = site.translate(model=lambda _: f"Nach {word} Tagen ist Schluss.")
    assert (len(run.needs), run.replacements, list(run.changes)) == (1, [], [site.lockfile])
    assert site.check() == PASSES
    site.commit({site.lockfile: None})
    assert site.translate().needs == []


def test_with_keep_an_edit_counts_as_the_update_but_a_merged_fix_does_not(tmp_path, name):
    site = Site(tmp_path, name, "human_edits: keep\n")
    site.fix_on_a_branch()
    site.change_source()
    site.git("merge", "fix")
    assert site.check() == OUTDATED
    site.edit(site.target, "thirty", "sieben")
    assert site.check() == PASSES
    assert site.translate().needs == []


def test_a_fix_of_the_update_is_current(site):
    site.change_source()
    site.translate()
    site.fix()
    assert site.check() == PASSES
    assert site.translate().needs == []


def test_unconfirmed_text_is_outdated_even_if_its_source_goes_back(site):
    site.change_source()
    site.edit(site.target, "thirty", "sieben")
    site.commit()
    site.edit(site.source, "seven", "thirty")
    assert site.check() == OUTDATED


@pytest.mark.parametrize("commit", [False, True])
def test_an_old_buffer_brings_back_old_text_and_keeps_its_edit(site, commit):
    buffer = site[site.target]
    site.change_source()
    site.translate(commit=commit)
    site.write({site.target: buffer})
    site.fix("Pick")
    assert site.check() == STALE
    [need] = site.translate().needs
    assert not need.previous_is_human
    assert "seven" in site[site.target]
    assert "Mensch Pick" in site[site.target]


def test_an_old_buffer_neither_deletes_new_blocks_nor_adds_old_ones(page):
    buffer = page[page.target]
    page.edit(page.source, "The tool.*\n\n", "")
    page.write({page.source: page[page.source] + "\n## Logs\n"})
    page.translate()
    page.commit({page.target: buffer})
    assert page.translate().sent == ["Logs"]
    assert "The tool" not in page[page.target]


def test_an_old_buffer_does_not_bring_back_a_removed_key(tmp_path):
    site = Site(tmp_path, "a.json")
    buffer = site[site.target]
    site.edit(site.source, ".*The tool.*\n", "")
    site.translate()
    site.commit({site.target: buffer})
    assert site.translate().needs == []
    assert "The tool" not in site[site.target]


def test_a_page_that_is_an_earlier_version_is_taken_for_it_once(page):
    page.commit({page.source: page[page.source] + "\nOnly in America.\n"})
    page.translate()
    for sent in (["Only in America."], []):
        page.edit(page.target, "\n.*America.\n", "")
        page.commit()
        assert page.translate().sent == sent
    assert "America" not in page[page.target]


def test_a_cell_may_take_the_words_of_another(tmp_path):
    table = "| Plan | Backups |\n|---|---|\n| Free | No |\n| Paid | Yes |\n"
    site = Site(tmp_path, "a.md", files={"en/a.md": table})
    site.edit(site.target, r"DE\d+ No", re.search(r"DE\d+ Yes", site[site.target])[0])
    edited = site[site.target]
    assert site.translate().needs == []
    assert site[site.target] == edited


def test_a_formatter_changes_neither_author_nor_source(page):
    page.change_source()
    page.commit({page.target: page[page.target].replace("*", "_")})
    assert page.check() == STALE
    assert [need.previous_is_human for need in page.translate().needs] == [False]


def test_a_formatter_that_rewrites_source_and_target_costs_nothing(page):
    page.commit({path: page[path].replace("*", "_") for path in (page.source, page.target)})
    assert page.translate().needs == []
    assert "human:" not in page[page.lockfile]


@pytest.mark.parametrize("days", ["thirty", "seven"])
@pytest.mark.parametrize(("name", "link"), LINKS)
def test_an_edit_of_a_link_alone_does_not_vouch_for_the_text(tmp_path, name, link, days):
    source = content(name, {"a": f"See {link} for thirty days."})
    site = Site(tmp_path, name, files={f"en/{name}": source})
    site.edit(site.source, "thirty", days)
    site.commit({path: site[path].replace("v1", "v2") for path in (site.source, site.target)})
    assert len(site.translate().needs) == (days == "seven")


@pytest.mark.parametrize("name", ["a.md", "a.json"])
@pytest.mark.parametrize("is_apart", [True, False])
def test_a_sweep_over_a_name_leaves_a_stale_text_stale(tmp_path, name, is_apart):
    site = Site(tmp_path, name)
    site.edit(site.source, "thirty", "seven")
    if is_apart:
        site.commit()
    site.commit(
        {p: site[p].replace("Old snapshots", "Old backups") for p in (site.source, site.target)}
    )
    # In one commit with all of its source's change, an edit counts as its update.
    assert site.check() == (OUTDATED if is_apart else PASSES)
    assert len(site.translate().needs) == is_apart


@pytest.mark.parametrize("new", ['keep("30d");', "keep('30d') // Tage"])
def test_code_that_is_touched_after_its_source_changed_still_follows_it(tmp_path, new):
    site = Site(tmp_path, "a.md", files={"en/a.md": "Run this:\n\n```js\nkeep('30d')\n```\n"})
    site.edit(site.source, "30d", "7d")
    site.commit()
    site.edit(site.target, "keep.*", new)
    site.commit()
    assert not site.check()[1]
    [replacement] = site.translate().replacements
    assert new in replacement.human
    assert "7d" in site[site.target]


@pytest.mark.parametrize("commit", [False, True])
def test_deleted_lockfiles_are_found_in_history(site, commit):
    site.fix("Pick")
    shutil.rmtree(site.root / ".dragoman")
    if commit:
        site.commit()
    site.edit(site.source, "thirty", "seven")
    assert site.check() == STALE
    site.translate()
    assert len(site.translate(Redo.REFRESH).needs) == 0
    site.write({"L10N.md": site["L10N.md"] + "Be formal.\n"})
    assert len(site.translate(Redo.REFRESH).needs) == 3


@pytest.mark.parametrize("rule", ["*.lock", "*.lock\n.gitignore", "de/\n!/de/"])
def test_lockfiles_are_tracked_whatever_a_rule_says(tmp_path, rule):
    site = Site(tmp_path, "a.md", files={".gitignore": rule})
    assert site.lockfile in site.git("ls-files").split()
    assert site.survey()[3] == {}


def test_an_ignored_folder_of_lockfiles_is_a_warning_and_hides_nothing(tmp_path, name):
    site = Site(tmp_path / "site", name, files={".gitignore": ".*/\n"})
    site.change_source()
    assert site.clone(tmp_path / "ci").check() == (["checkout", "outdated"], False)


@pytest.mark.parametrize("commit", [False, True])
def test_a_move_of_source_and_target_hides_nothing(site, name, commit):
    site.fix()
    site.commit()
    site.change_source()
    for folder in ("en", "de"):
        site.git("mv", f"{folder}/{name}", f"{folder}/new-{name}")
    if commit:
        site.commit()
    site.target = f"de/new-{name}"
    assert_human_text_is_updated(site)
    assert site.lockfile not in site.git("ls-files").split()


@pytest.mark.parametrize("lockfile", ["--ours", "--theirs", "both"])
@pytest.mark.parametrize("target", ["--ours", "--theirs"])
def test_two_translated_branches_may_be_resolved_in_any_way(site, name, target, lockfile):
    ours = {**TEXTS, "night": "The tool copies your files every hour.", "log": "Logs are kept."}
    theirs = {**TEXTS, "old": SEVEN, "key": "Never share your recovery key."}
    site.git("branch", "other")
    for branch, texts in (("other", theirs), ("main", ours)):
        site.git("switch", branch)
        site.write({site.source: content(name, texts)})
        site.translate()
    site.git("merge", "other", check=False)
    site.git("checkout", target, site.target)
    if lockfile != "both":
        site.git("checkout", lockfile, site.lockfile)
    merged = content(name, {**ours, **theirs, "night": ours["night"]})
    site.commit({site.source: merged})

    assert len(site.translate().needs) == 2
    assert re.sub(r"DE\d+ ", "", site[site.target]) == merged
    assert "human:" not in site[site.lockfile]


def test_a_squash_does_not_pass_one_branchs_block_off_as_the_others(page):
    added = {"other": "\nNever share your recovery key.\n", "main": "\nLogs are kept.\n"}
    source = page[page.source]
    page.git("branch", "other")
    for branch, paragraph in added.items():
        page.git("switch", branch)
        page.write({page.source: source + paragraph})
        page.translate()
    page.git("checkout", "other", "--", page.target)
    page.commit({page.source: source + added["main"] + added["other"]})
    page.translate()
    assert re.sub(r"DE\d+ ", "", page[page.target]) == page[page.source]


def test_a_key_that_a_person_renames_keeps_its_old_source(tmp_path):
    site = Site(tmp_path, "a.json")
    site.change_source()
    for path in (site.source, site.target):
        site.edit(path, '"old"', '"expiry"')
    site.commit()
    assert site.check() == STALE


@pytest.mark.parametrize("commit", [False, True])
def test_a_target_follows_its_source_though_its_lockfile_was_deleted(site, name, commit):
    site.fix()
    site.git("mv", site.source, f"en/new-{name}")
    site.write({site.lockfile: None})
    if commit:
        site.commit()
    assert site.translate().needs == []
    assert "Mensch Old" in site[f"de/new-{name}"]
    assert site.target not in site.git("ls-files").split()


def test_a_shallow_clone_that_cannot_tell_does_not_take_an_edit_for_current(site, tmp_path):
    site.fix()
    site.commit()
    site.change_source()
    assert site.clone(tmp_path / "ci", "--depth=1").check() == (["checkout", "unconfirmed"], True)


def test_a_person_may_shift_an_array_after_its_source(tmp_path):
    site = Site(tmp_path, "a.json", files={"en/a.json": '{"a": ["First step", "Last step"]}'})
    site.edit(site.source, r"\[", '["Begin here", ')
    site.commit()
    site.edit(site.target, r"\[", '["Hier beginnen", ')
    site.commit()
    assert {need.phrase.text for need in site.translate().needs} <= {"Begin here"}
    assert re.search(r"DE1 First step.*DE2 Last step", site[site.target], re.DOTALL)


def test_an_edit_stays_with_its_element_when_the_array_has_shifted(tmp_path):
    site = Site(tmp_path, "a.json", files={"en/a.json": '{"a": ["First step", "Last step"]}'})
    site.edit(site.source, r"\[", '["Begin here", ')
    site.commit()
    site.fix("First")
    site.commit()
    assert site.translate().sent == ["Begin here"]
    assert re.search(r"Begin here.*Mensch First.*Last step", site[site.target], re.DOTALL)


def test_a_fix_that_is_rebased_with_its_source_was_written_for_it(tmp_path):
    copy = WorkingCopy(tmp_path / "copy", {"en/app.json": content("en.json", {"a": "Open it."})})
    copy.translate()

    def as_if_rebased(minute):
        copy.git("commit", "--amend", "--no-edit", f"--date=2020-01-01T00:0{minute}:00Z")

    copy.commit({"en/app.json": content("en.json", {"a": "Open it.", "b": "Export it."})})
    as_if_rebased(1)
    copy.translate()
    as_if_rebased(2)
    copy.edit("de/app.json", r"DE\d Export it", "Gib es aus")
    copy.commit()
    as_if_rebased(3)

    assert copy.translate().needs == []


@pytest.mark.parametrize("style", ["--no-ff", "--squash"])
def test_a_late_fix_does_not_bring_back_the_address_that_the_source_had(tmp_path, style):
    texts = TEXTS | {"old": TEXTS["old"] + " See [the rules](https://example.org/old)."}
    site = Site(tmp_path / "site", "a.md", files={"en/a.md": content("a.md", texts)})
    site.fix_on_a_branch()
    site.edit(site.source, "org/old", "org/new")
    site.change_source()
    site.translate()
    site.git("merge", style, "--strategy-option", "theirs", "fix")
    site.commit()
    assert "org/old" in site[site.target]

    site.translate()
    assert "seven" in site[site.target]
    assert re.findall(r"org/\w+", site[site.target]) == ["org/new"]
