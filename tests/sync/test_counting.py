"""Counts and searches are kept in memory, and must say what the database's own lists do."""

from collections import Counter

import pytest

from api.operations import keys
from dragoman.service.store import ranges
from dragoman.service.store.keys import KeyFilter
from dragoman.service.store.paging import PageRequest
from dragoman.service.store.review_counts import ReviewCounts, count_matches
from tests.support.catalog_projects import TRANSLATOR, l10n

SOURCE = {f"key{n}": f"Text {n}" for n in range(2 * ranges.RANGE + 9)}
GERMAN = {name: f"Wort {name}" for name in list(SOURCE)[::2]}


async def listed(app, read, wanted):
    found, cursor = [], "0"
    while cursor:
        part = await read(app.context, app.project, "de", wanted, PageRequest(int(cursor), 300))
        found, cursor = [*found, *part.items], part.next
    return found


async def assert_agreement(app):
    """Every source has a "t"."""
    for read in (keys.read_queue, keys.search_keys):
        for chosen in ({"state": "draft"}, {"state": "outdated"}, {"only_commented": True}, {}):
            rows = await listed(app, read, KeyFilter(**chosen))
            assert await listed(app, read, KeyFilter("T", **chosen)) == rows
    counts = ReviewCounts(
        **Counter(row.state.value for row in rows if row.state != "draft"),
        total=len(rows),
        draft=sum(row.is_draft for row in rows),
        commented=sum(row.comment_count > 0 for row in rows),
        unpublished=sum(row.unpublished for row in rows),
        conflicts=sum(row.conflict is not None for row in rows),
    )
    for text in ("", "T"):
        assert await count_matches(app.database, app.project.id, "de", KeyFilter(text)) == counts


@pytest.mark.parametrize("most_ranges", [0, ranges.MOST_RANGES])
async def test_counts_and_searches_follow_every_change(catalog_project, monkeypatch, most_ranges):
    monkeypatch.setattr(ranges, "MOST_RANGES", most_ranges)
    app = await catalog_project({"en.json": SOURCE, "de.json": GERMAN})
    key = await app.key("key300")
    on_key = app.context, app.project, TRANSLATOR, key.id, "de"
    fewer = dict(list(SOURCE.items())[: ranges.RANGE + 50])
    steps = [
        lambda: app.edit("key300", "Größe", "draft"),
        lambda: app.edit("key2", "Zwei"),
        lambda: keys.add_comment(*on_key, keys.NewComment(text="Why?")),
        lambda: app.push({"de.json": GERMAN | {"key2": "Zwo"}}),
        lambda: app.push({"en.json": fewer | {"key300": "Other text", "new": "Quite new"}}),
        lambda: keys.remove_comment(*on_key, 1),
        lambda: app.edit("key4", "Vier"),
        app.publish,
        lambda: app.change(cdn=False),
        lambda: app.push({"L10N.md": l10n(targets=["fr"])}),
        lambda: app.push({"L10N.md": l10n(), "en.json": SOURCE}),
    ]
    await assert_agreement(app)
    for step in steps:
        await step()
        await assert_agreement(app)
    assert list(await app.keys(text=" GRÖß")) == ["key300"]
