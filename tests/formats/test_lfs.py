import pytest

from dragoman.model.failures import FileError
from tests.support.folders import l10n
from tests.support.trees import MemoryTree, translate_tree

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12\n"


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.properties"])
@pytest.mark.parametrize("folder", ["en", "de"])
def test_a_pointer_is_neither_translated_nor_overwritten(name, folder):
    config = l10n(sources='{"en/*.{md,txt,properties}": "{locale}/{relpath}"}')
    tree = MemoryTree({"L10N.md": config, f"en/{name}": "a=Hello\n", f"{folder}/{name}": POINTER})

    with pytest.raises(FileError, match="pointer of Git LFS"):
        translate_tree(tree)
