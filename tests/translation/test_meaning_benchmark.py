"""Which of a page's blocks the benchmark of the checks of meaning takes for translations."""

from benchmarks.meaning.pairs import read_translations


def test_only_blocks_that_are_aligned_and_whose_source_the_translator_saw(tmp_path):
    seen = "# Oven\n\nHeat it.\n\nWait.\n\n# Dough\n\nKnead it.\n\nLet it rise.\n"
    (tmp_path / "de.seen").write_text(seen)
    (tmp_path / "en.md").write_text(seen.replace("Wait.", "Wait an hour."))
    (tmp_path / "de.md").write_text("# Ofen\n\nHeize ihn.\n\nWarte.\n\n# Teig\n\nLass ihn gehen.\n")
    [page] = read_translations(tmp_path)
    pairs = [(phrase.text, text) for phrase, text in page.pairs]
    assert pairs == [("Oven", "Ofen"), ("Heat it.", "Heize ihn.")]
