"""Which of two people's texts stays when a feature's translations are taken over."""

import pytest

from dragoman.config.loading import load_config
from dragoman.service.publishing.superseded import with_heirs_reviews
from dragoman.state.editing import write_texts
from tests.support.trees import MemoryTree, l10n


class Branch(MemoryTree):
    def with_changes(self, changes):
        return Branch(
            {path: self.read(path).decode() for path in self.paths()}
            | {path: data.decode() for path, data in changes.items()}
        )


def branch(text, written_for):
    tree = Branch({"L10N.md": l10n(targets=["de"]), "en/a.json": f'{{"save": "{written_for}"}}'})
    [item] = load_config(tree).items
    tree = tree.with_changes(write_texts(tree, item, {"save": text}, human=True))
    return tree.with_changes({"en/a.json": b'{"save": "Save all"}'}), item


@pytest.mark.parametrize(("written_for", "wanted"), [("Save", "Sichern"), ("Save all", "Merken")])
def test_an_outdated_fix_replaces_only_a_text_for_the_same_source(written_for, wanted):
    (heir, item), (joined, _) = branch("Sichern", "Save"), branch("Merken", written_for)
    tree, overruled = with_heirs_reviews(None, [], heir, joined, item, written=(), overruled=[])
    assert f'"{wanted}"' in tree.read("de/a.json").decode()
    assert overruled == ([] if wanted == "Merken" else ["Merken"])
