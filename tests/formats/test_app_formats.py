"""The formats of desktop and server apps reach `init`, `check`, the editor, sync and the CDN."""

from functools import partial
from pathlib import Path

import pytest

from api.operations import keys
from dragoman.config.loading import load_config
from dragoman.service.store.keys import KeyFilter
from dragoman.service.types.refusals import InvalidError
from tests.support.catalog_projects import EVERYTHING, TRANSLATOR
from tests.support.catalogs import catalog
from tests.support.checkouts import BRANCH
from tests.support.folders import l10n, unchecked
from tests.support.trees import MemoryTree, translate_tree

SAMPLES = Path(__file__).parent / "samples"
# By sample, where an app has it and its translation.
PLACES = {
    "app.properties": ("java/messages.properties", "java/messages_pt_BR.properties"),
    "app.resx": ("net/Strings.resx", "net/Strings.pt-BR.resx"),
    "app.xlf": ("ng/messages.xlf", "ng/messages.pt-BR.xlf"),
    "app.xliff": ("site/shop.en.xliff", "site/shop.pt-BR.xliff"),
    "app.ts": ("qt/app_en.ts", "qt/app_pt-BR.ts"),
    "app.ftl": ("rust/i18n/en/app.ftl", "rust/i18n/pt-BR/app.ftl"),
    "app.js": ("web/locales/en.ts", "web/locales/pt-BR.ts"),
    "app.php": ("php/lang/en/app.php", "php/lang/pt-BR/app.php"),
}
NO_CATALOGS = {
    "java/application.properties": "mode=Fast and loose\n",
    "web/config/en.ts": "export default { title: 'Our site', link: '/guide/' }\n",
    "net/Form1.resx": "<root/>\n",
    "web/messages/to.ts": "export default { name: 'Recipient' }\n",
    "web/i18n/en/setup.js": "start()\n",
}


def project():
    files = {}
    for sample, (source, target) in PLACES.items():
        files[source] = (SAMPLES / sample).read_text()
        files[target] = (
            catalog(source, files[source], locale="pt-BR").write({"Open": "Abrir"}).decode()
        )
    return files


def values(source, target):
    return catalog(source, project()[source], target, "pt-BR").values


def test_init_translate_and_check(folder, dragoman, translate):
    folder.write(project() | NO_CATALOGS)
    assert dragoman("init", folder.root).code == 0
    assert dragoman("check", folder.root).code == 1
    folder.write({"L10N.md": unchecked(folder.read("L10N.md"))})
    assert translate().statuses == {target: "translated" for _, target in PLACES.values()}
    for source, target in PLACES.values():
        found = values(source, folder.read(target))
        assert (found["Open"], found["Close"]) == ("Abrir", "Цлосе")
    assert dragoman("check", folder.root).code == 0


def test_init_says_how_to_make_a_source_for_qt(folder, dragoman):
    folder.write({"qt/app_de.ts": (SAMPLES / "app.ts").read_text()})
    assert "lupdate . -ts qt/app_en.ts" in dragoman("init", folder.root).stdout


def test_a_pattern_selects_code_only_by_its_extension():
    sources = {"docs/**/*": "out/{locale}/{relpath}", "ui/*.{js,php}": "ui/{locale}/{relpath}"}
    files = dict.fromkeys(["docs/a.md", "docs/config.ts", "ui/a.js"], "")
    config = load_config(MemoryTree({"L10N.md": l10n(targets=["de"], sources=sources), **files}))
    assert [item.source for item in config.items] == ["docs/a.md", "ui/a.js"]


async def test_the_editor_sync_and_the_cdn(catalog_project):
    sources = {
        source: target.replace("pt-BR", "{locale}").replace("pt_BR", "{locale}")
        for source, target in PLACES.values()
    }
    app = await catalog_project({**project(), "L10N.md": l10n(targets=["pt-BR"], sources=sources)})
    keys_of = partial(keys.search_keys, app.context, app.project, "pt-BR", KeyFilter(), EVERYTHING)
    rows = (await keys_of()).items
    assert [row.value for row in rows if row.key == "Open"] == ["Abrir"] * len(PLACES)

    async def edit(row, value):
        change = keys.TranslationEdit(value=value, state="approved")
        await keys.edit_translation(app.context, app.project, TRANSLATOR, row.id, "pt-BR", change)

    for row in rows:
        if row.key == "Hello":
            with pytest.raises(InvalidError, match="it lost"):
                await edit(row, "Olá")
        elif row.key == "Close":
            await edit(row, "Fechar 'já' & <")
    await app.publish("pt-BR")
    await app.deliver("CDN_UPLOAD")

    expected = {"Open": "Abrir", "Close": "Fechar 'já' & <"}
    for source, target in PLACES.values():
        assert values(source, app.checkout.read(target, BRANCH)) == expected
    assert list((await app.cdn("pt-BR/translations.json")).values()) == [expected] * len(PLACES)


@pytest.mark.parametrize(("source", "target"), PLACES.values())
def test_a_target_follows_its_source_and_keeps_a_person_s_text(source, target):
    template = target.replace("pt-BR", "{locale}").replace("pt_BR", "{locale}")
    files = {path: project()[path] for path in (source, target)}
    tree = MemoryTree({"L10N.md": l10n(targets=["pt-BR"], sources={source: template}), **files})
    translate_tree(tree)
    tree[source] = tree[source].replace("Close", "Leave")
    assert translate_tree(tree).sent == ["Leave"]
    assert translate_tree(tree).sent == []
    found = catalog(source, tree[source], tree[target], "pt-BR").values
    assert (sorted(found), found["Open"]) == (["Hello", "Leave", "Open"], "Abrir")
