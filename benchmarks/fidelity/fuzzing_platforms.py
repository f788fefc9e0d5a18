"""What `fuzzing.py` feeds to the catalogs of apps and to the navigation of sites.

Each has a valid sample, in which every "§" marks a place for random input.
"""

from pkgutil import resolve_name

from benchmarks.fidelity.fuzzing_catalogs import JSON, SPACE, YAML, work_through
from dragoman.formats.registry import format_of
from tests.support.model import scramble

XML = [
    *SPACE,
    *"<>&'\"/=\\",
    *("&amp;", "&lt;", "&#10;", "&#13;", "&#160;", "&a;", "<!-- a -->", "\n  <!-- a -->\n", "\n  "),
    *("<![CDATA[a]]>", "<![CDATA[<b>]]>", "]]>", "<b>a</b>", "<b>", "</b>", "<br/>", "<?a b?>"),
    *(' a="b"', "%s", "%1$d", "{0}"),
]
ANDROID = [
    *XML,
    *("\\n", "\\'", "\\u00e9", "\\u", "\\ud800", "@", "?", "@string/a", "%", "%%", "  "),
    *('<xliff:g id="a">%s</xliff:g>', ' translatable="false"', ' formatted="false"', "<item/>"),
    *('<string name="a">b</string>', '<string name="z">b</string>', '<string name="p"/>'),
    *('<item quantity="few">a</item>', "<item>a</item>", '<plurals name="z"/>', ' product="a"'),
]
ANDROID_SAMPLE = """<resources>§
  <string name="a"§>A§</string>§
  <plurals name="p">§
    <item quantity="one">%d b</item>§
    <item quantity="other"§>%d c§</item>
  </plurals>
  <string-array name="l"§>§<item>D§</item><item>E</item></string-array>§
</resources>
"""
STRINGS = [
    *SPACE,
    *'"\\=;/*{}',
    *("/* a */", "/*", "*/", "// a", '"a" = "b";', '\n"z" = "b";', "z = b;", '"z";', "%@", "%1$@"),
    *("\\n", '\\"', "\\U00e9", "\\UD800", "\\U", "\\377", "%#@a@", "%lld", "%"),
]
STRINGS_SAMPLE = '§/* Note§ */\n"a§" §= "A§";§\n\n"b" = §"B %@"§;§'
STRINGSDICT = [
    *XML,
    *("<key>a</key>", "<key>few</key>", "<string>a</string>", "<string/>", "<dict/>", "<dict>"),
    *("</dict>", "<key>zero</key><string>a</string>", "<key>z</key><dict/>", "%#@n@", "%#@z@"),
    *("%2$#@n@", "%d", "%@", "<integer>1</integer>"),
]
STRINGSDICT_SAMPLE = """<plist><dict>§
  <key>a§</key>
  <dict>§
    <key>NSStringLocalizedFormatKey</key><string>§%#@n@</string>§
    <key>n</key>
    <dict>§
      <key>NSStringFormatSpecTypeKey</key><string>NSStringPluralRuleType</string>
      <key>NSStringFormatValueTypeKey</key><string>d§</string>
      <key>one</key><string>%d b§</string>§
      <key>other</key><string>%d c§</string>
    </dict>
  </dict>§
</dict></plist>
"""
_UNIT = '{"stringUnit": {"state": "translated", "value": "A"}}'
_XCODE_KEYS = "ru ja en stringUnit variations plural device substitutions localizations other"
_XCODE_KEYS += " value state comment shouldTranslate extractionState argNum stringSet"
XCSTRINGS = [
    *("a", " ", "%@", "%lld", "%#@n@", "%arg", "\\n", "\\ud800", "${a}"),
    *(f'"{key}": {v}, ' for key in _XCODE_KEYS.split() for v in ("{}", "1", '"a"', "[]", _UNIT)),
]
XCSTRINGS_SAMPLE = """{§"sourceLanguage": "en", "strings": {§
  "A§": {§"z": 1},
  "b": {§"localizations": {§
    "en": {§"variations": {§"plural": {§"other": {§"stringUnit": {§"value": "%lld b§"}}}}},
    "ru": {§"variations": {§"plural": {§"one": {§"stringUnit": {§"value": "%lld c§"}}}}}}},
  "c": {"localizations": {"en": {"stringUnit": {"value": "C %#@n@§"}, "substitutions": {§"n": {§
    "formatSpecifier": "lld", "variations": {"plural": {§"other": {
      "stringUnit": {"value": "%arg d§"}}}}}}}}}
}, "version": "1.0"}
"""
XLIFF = [
    *XML,
    *('<x id="a"/>', '<x id="a" equiv-text="{{a}}"/>', '<g id="1">a</g>', '<ph id="1">a</ph>'),
    *('<pc id="1">a</pc>', "<g>", "</g>", '<mrk mtype="protected">a</mrk>', "<target/>", "<x/>"),
    *("<target>a</target>", "<source>a</source>", "<note>a</note>", ' translate="no"', "<group/>"),
    *(' state="new"', ' xml:space="preserve"', ' maxwidth="1"', "{n, plural, other {a}}", "{", "}"),
    *('<trans-unit id="z"><source>a</source></trans-unit>', '<unit id="z"/>', "<trans-unit/>"),
    *("<segment><source>a</source></segment>", "<ignorable><source> </source></ignorable>"),
]
XLIFF_SAMPLES = [
    """<xliff version="1.2">§<file source-language="en" original="a"§>§<body>§
  <trans-unit id="a"§>§<source>A§</source>§<target§>B§</target>§</trans-unit>§
  <group>§<trans-unit id="b">
    <source>C§</source>§
  </trans-unit></group>
</body></file></xliff>
""",
    """<xliff version="2.0" srcLang="en"§>§<file id="a">§
  <unit id="a"§>§<segment§><source>A§</source>§<target>B§</target></segment>§</unit>§
  <unit id="b"><segment><source>C§</source></segment></unit>
</file></xliff>
""",
]
QT = [
    *XML,
    *("%1", "%n", "%L1", "&amp;A", '<byte value="x9"/>', '<byte value="a"/>', ' numerus="yes"'),
    *(' type="vanished"', ' type="unfinished"', ' variants="yes"', "<comment>a</comment>"),
    *("<numerusform>a</numerusform>", "<numerusform/>", "<lengthvariant>a</lengthvariant>"),
    *("<message><source>Z</source></message>", "<message/>", "<context/>", "<translation/>"),
    *('<location filename="a" line="+1"/>', ' id="a"'),
]
QT_SAMPLE = """<?xml version="1.0"?>
<TS version="2.1"§>§
<context>§<name>A§</name>§
  <message§>§<source>B§</source>§<translation§>C§</translation></message>§
  <message numerus="yes">
    <source>%n d§</source>
    <translation>§<numerusform>%n e§</numerusform>§</translation>
  </message>
</context>§
</TS>
"""
RESX = [
    *XML,
    *('<data name="z"><value>a</value></data>', '<data name="z"/>', "<data/>", "<value/>", "{{"),
    *(' type="a"', ' xml:space="preserve"', "<comment>{Locked}</comment>", "{0:N2}", "{0,", "{"),
    *('<comment>{Locked="A"}</comment>', "{0:plural:a|b}", "}", "|"),
]
RESX_SAMPLE = """<root>§
  <data name="a§"§>§<value>A§</value>§</data>§
  <data name="b"><value>B {0}§</value><comment>C§</comment></data>§
</root>
"""
PROPERTIES = [
    *SPACE,
    *"=:\\#!'{}\f",
    *("\\\n", "\\\r\n  ", "\\u00e9", "\\u", "\\ud800", "\\n", "\\ ", "\nz=b", "\na=b", "\n# a"),
    *("{0}", "''", "{0,number,#}", "{0,choice,0#a|1<b}", "{0,choice,", "{n, plural, other{a}}"),
]
PROPERTIES_SAMPLE = "§# Note§\na§=§A§\n§\nb = B {0}§"
FLUENT = [
    *SPACE,
    *'{}[]*=.#-$"(),:\\',
    *("\n    ", "\nz = a", "\n-t = a", "\n    .z = a", "\n# a", "\n## a\n", "{ $a }", "{ -t }"),
    *("{ a }", '{ "a" }', '{"\\u00e9"}', "{ NUMBER($a) }", "{ $a ->", "\n  [one] a", "\n *[b] c"),
    *("\n }", "{ $a ->\n *[other] a\n }", '{ -t(a: "b") }', "<b>a</b>", "{ { ", " } }"),
]
FLUENT_SAMPLE = """§# Note§
a = §A§
    .title = B§
§
b = { $n ->§
    [one] C§
   *[other] { $n } d§
  }§"""
CODE = [
    *SPACE,
    *"{}[](),;:'\"`\\/$.+",
    *("/* a */", "// a\n", "/*", "\\n", "\\'", "\\u00e9", "\\u{1F600}", "\\u{110000}", "\\ud800"),
    *("\\x", "\\xff", "\\400", "\\\n", "null", "...a, ", "'a', ", '"a"', "f(a)", "{a}", ":a", "|"),
]
JAVASCRIPT = [*CODE, "z: 'a', ", "z: ", "${a}", "${", "() => ", " as const", "[a]: ", "/a/", "z, "]
JAVASCRIPT_SAMPLE = """§export default {§
  a: §'A§'§,§
  "b§": { §c: "B§", d: [§`C§`, 1] },
  e_other: '{{count}} d'§
}§
"""
PHP = [*CODE, "'z' => 'a', ", " => ", "$a", "{$a}", "array(", "# a\n", "?>", "<<<A\nb\nA", "1 => "]
PHP_SAMPLE = """<?php §
return [§
    'a' => §'A§'§,§
    "b§" => array(§'c' => "B§", 'd' => [§'C', 1]),
    'e' => 'One|:count d§'§
]§;§
"""
TOML = [
    *SPACE,
    *"[]{}=.,#'\"\\",
    *('"""', "'''", '\nz = "a"', '\nz.y = "a"', "\n[z]\n", "\n[[z]]\n", "\n[b.z]\n", " # a", "\\n"),
    *('\nfew = "a"', "\\u00e9", "\\\n", "\nz = 1", "\nz = [", '"a", ', "{{ .Count }}", "\nz = {}"),
    *('\ndescription = "a"', "\nz = 1979-05-27"),
]
TOML_SAMPLE = """§
a = "A§"§
l.m§ = 'C§'
i = \"""D§\"""§

[b]§
one = "E"
other = "{{ .Count }} f§"§"""
_MENU_KEYS = "pages group groups tabs href items title label text link name type language default"
MENU_JSON = [
    *JSON,
    *(f'"{k}": {v}, ' for k in _MENU_KEYS.split() for v in ("1", '"a"', "[]", "{}", '["a", {}]')),
    *('"a", ', "1, ", "null, ", "[], ", "{}, ", '{"group": "A", "pages": []}, ', '{"text": "A"}, '),
]
MENU_YAML = [*YAML, "\n  - A: a.md", "\n  - a.md", "\n  - 1: a", "\n      - locale: ja", "!ENV a"]
MENU_YAML += ["\n  - name: A", "\n    parent: A", "\n    weight: 1", "\n        nav_translations:"]
MENUS = [
    (
        "mkdocs.yml",
        "§\nnav:§\n  - A§: a.md§\n  - B:\n    - C: §c.md\nplugins:§\n- i18n:§\n    languages:§\n"
        "      - locale: en§\n      - locale: ru§\n        nav_translations:§\n          A: §D§\n",
    ),
    (
        "docs.json",
        '{"navigation": {§"languages": [§{§"language": "en", "groups": [§{§"group": "A§", "pages":'
        ' [§"https://a"]}]}, {§"language": "ru", "groups": [§{§"group": "B", "pages": [§"b"]}]}]}}',
    ),
    ("_meta.json", '{§"a": "A§", "b": {§"title": "B", "items": {§"c": {§"title": "C"}}}}'),
    ("_meta.json", '[§"a", {§"label": "A§", "name": "b"}, {§"text": "B", "items": [§{}]}]'),
    ("content/meta.json", '{§"title": "A§", "pages": [§"a", "---§B---", "[C§](/d§)"§]}'),
    (".navigation.yml", "§\ntitle: §A§\nnavigation:§\n  title: B§\n"),
    (
        "config/_default/menus.toml",
        '§\n[[main]]§\nname = "A§"§\n\n[[main]]\nname = "B"\nurl = "/§"§',
    ),
    ("config/_default/menus.yaml", "§\nmain:§\n  - name: §A§\n    url: /§\n  - name: B§\n"),
]


def filled(sample, text, rng):
    """With the text in one of its places, and sometimes cut short there."""
    parts = sample.split("§")
    place = rng.randrange(1, len(parts))
    return "".join(parts[:place]) + text + "".join(parts[place:]) * (rng.random() > 0.1)


def as_either_file(name, sample, text, rng):
    damaged, valid = filled(sample, text, rng), sample.replace("§", "")
    own = format_of(name, valid.encode())
    if own.holds_every_locale:
        resolve_name(own.splitter)(damaged.encode())
        return work_through(name, damaged, damaged, rng, is_in_source=True)
    if rng.random() < 0.2:
        return work_through(name, valid, None, rng, lambda old: scramble(old) + text)
    pairs = [(damaged, None), (damaged, damaged), (damaged, valid), (valid, damaged)]
    return work_through(name, *rng.choice(pairs), rng)


def parser(name, fragments, *samples):
    """Each sample is a file's name and its content."""

    def attempt(text, rng):
        as_either_file(*rng.choice(samples), text, rng)

    attempt.__name__ = f"try_{name}"
    return attempt, fragments


def menus(*extensions):
    return [(name, sample) for name, sample in MENUS if name.endswith(extensions)]


PARSERS = [
    parser("android", ANDROID, ("values/strings.xml", ANDROID_SAMPLE)),
    parser("moko", ANDROID, ("moko-resources/base/strings.xml", ANDROID_SAMPLE)),
    parser("strings", STRINGS, ("a.strings", STRINGS_SAMPLE)),
    parser("stringsdict", STRINGSDICT, ("a.stringsdict", STRINGSDICT_SAMPLE)),
    parser("xcstrings", XCSTRINGS, ("a.xcstrings", XCSTRINGS_SAMPLE)),
    parser("xliff", XLIFF, *(("a.xlf", sample) for sample in XLIFF_SAMPLES)),
    parser("qt", QT, ("a.ts", QT_SAMPLE)),
    parser("resx", RESX, ("a.resx", RESX_SAMPLE)),
    parser("properties", PROPERTIES, ("a.properties", PROPERTIES_SAMPLE)),
    parser("fluent", FLUENT, ("a.ftl", FLUENT_SAMPLE)),
    parser("javascript", JAVASCRIPT, ("a.ts", JAVASCRIPT_SAMPLE)),
    parser("php", PHP, ("a.php", PHP_SAMPLE)),
    parser("toml", TOML, ("a.toml", TOML_SAMPLE)),
    parser("json-menus", MENU_JSON, *menus(".json")),
    parser("yaml-menus", MENU_YAML, *menus(".yml", ".yaml")),
    parser("toml-menus", TOML, *menus(".toml")),
]
