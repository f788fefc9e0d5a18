import re

import pytest

from api.dashboard.blocks import rendered
from api.dashboard.texts import shown_sentences


def test_a_block_is_shown_as_it_reads():
    shown = rendered("A **[b](x.md)** `<c>` ![d](e.png)\nf", "item/paragraph")
    assert shown == (
        'A <strong><span class="link">b</span></strong> <code dir="ltr">&lt;c&gt;</code> '
        '<span class="tag">d</span> f'
    )
    assert rendered("Titel {#title}", "h2") == "Titel"


@pytest.mark.parametrize("kind", ["paragraph", "html", "h1"])
def test_nothing_in_a_block_loads_or_runs(kind):
    text = '<script>a</script> [b](javascript:c) ![<i>](d.png "e") <https://f.example> &lt;g&gt;'
    tags = set(re.findall(r"<[^/][^>]*>", rendered(text, kind)))
    assert tags <= {'<span class="link">', '<span class="tag">'}


def test_an_icu_message_is_listed_as_whole_sentences():
    message = "You have {n, plural, one {# file} other {# files}}."
    assert shown_sentences(message) == [("one", "You have # file."), ("other", "You have # files.")]
    assert shown_sentences("{n, plural, one {") == [("", "{n, plural, one {")]
