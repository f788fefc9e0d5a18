"""In these samples, what is prose is marked «like this». Everything else has to stay."""

import re

import pytest

from dragoman.formats.markdown.page import parse_markdown
from dragoman.model.failures import FileError
from tests.support.markdown import add_syntax, shout, to_chinese, translate

MARKDOWN = {
    "link titles": "«see» [«it»](u \"«a title»\") «or» [«that»][r]\n\n[r]: /path\n  '«another»'",
    "Docsify": "## «a title» :id=own\n\n!> «see» [«it»](a.js ':include :type=code')\n\n"
    "?> ![«a pot»](a.png '«a title» :size=50')",
    "Zola's strings": "{{ box(text='«say \"so\"»', title=`«it's so»`, id='a title=\"b\"') }}\n\n"
    '{{ pair(dark_alt="«a ship at night»", light_alt="ship.png") }}',
    "Marp's options": "![«a ship» bg right:40% 60%](a.png) ![h:1.5em «Ships»](b.png)\n\n"
    "![«a dark bg»](c.png) ![«turn left at 60%»](d.png)",
    "Zola": '{{ box(type="tip", text="«some words»") }}\n\n{% mermaid() %}\na\n\nb\n{% end %}\n\n'
    '{% aside(title="«a title»") %}\n«body» {% katex() %}x{% end %}\n{% end %}',
    "Retype's boxes": (
        "!!!danger «mind this» {#own}\n«first»\n!!!\n\n!!!\n«second»\n!!!\n\n"
        "!!- «more»\n«third»\n!!!\n\n"
        "+++ «one»\n«text»\n+++ :icon-code: «two»\n- «item»\n+++\n\n"
        "==- «shut»\n«text»\n=== «open»\n«text»\n===\n\n"
        "||| «left»\n«text»\n||| «right»\n«text»\n|||\n\n"
        ">>> 12. «begin»\n«text»\n>>> «end»\n«text»\n>>>"
    ),
    "Retype's components": (
        '[!badge «new»|info]\n\n«see» [!button variant="info" text="«send»"](a.md) «or» '
        "[!ref «the guide»](/a.md)\n\n[!card vert](a.md)\n\n[!embed](https://e.org/a)\n\n"
        "«state» | «owner»\n-|-\n[!badge «done»|success] | «ann»"
    ),
    "lettered lists": "a. «first»\n«more»\nb. «second»\n\ni) «one»\nii) «two»\n\n«a. lee spoke»",
    "Documenter's commands": (
        '# [«title»](@id own)\n\n«see» [«this»](@ref "A heading"), [`f`](@ref), [#12](@ref) '
        '«and» [«that»](@ref g(::Int))\n\n```@docs\nf\n```\n\n!!! compat "«a title»"\n    «text»'
    ),
    "ERB": "<% if user %>«hello» <%= name %><% end %>",
    "DocFX": "[!INCLUDE [«intro»](a.md)]\n\n[!code-csharp[«main»](a.cs)]",
    "raw TeX": "\\newpage\n\n«see» \\@ref(fig:a)\\index{term} «and» \\cite{key}",
    "comment as a definition": "[//]: # (not shown)",
    "bare addresses": "«go to» https://e.org/a_b?x=(y), www.e.org «or» me@e.org.",
    "indented code": "«text»\n\n    code here",
    "tasks": "- [ ] «open»\n- [x] «done»",
    "alert with a title": "> [!tip]- «own title»\n> «body»",
    "spaced footnotes": "«text»[^a note] «and» [«^to the top»](#a)\n\n[^a note]: «two words»",
    "footnotes": "«text»[^note]\n\n  [^note]:\n    «first»\n\n    «second»",
    "emoji": "«done» :white_check_mark: «at» 10:30:45",
    "table without outer pipes": "«one» | «two»\n-|-\n«three» | `a \\| b`",
    "comments": "<!-- a\n\nb --> «after»\n\n«text» <!-- c --> «more»",
    "script inside a block": "<div>\n<script>\nlet a\n\nlet b\n</script>\n«text»\n</div>",
    "inline tag opening a block": '<a href="/x">\n«linked»</a> «words»',
    "verbatim elements": "«press» <kbd>ctrl</kbd> «in» <code>the shell</code>",
    "opted out": '«use» <span translate="no">acme <span>pro</span> cloud</span> «today»',
    "malformed tag": '<div align="center",>\n«text»\n</div>',
    "attributes": '<input placeholder="«name»" aria-label=\'«field»\' name="q" data-title="x">',
    "components in .md": (
        '<Tabs>\n  <TabItem value="a" label="«first»">\n    «text» {props.name}\n\n'
        "    - «item»\n\n    ```js\n    let a\n\n    let b\n    ```\n"
        "  </TabItem>\n</Tabs>\n\n    code"
    ),
    "import in .md": "import A from './a';\n\n«import duties are high»",
    "Vue": (
        '<script setup>\nimport a from "a"\n\nconst b = 1\n</script>\n\n'
        '«count» {{ b + one }} <span v-if="a > b" :title="name" @click="go">«shown»</span>'
    ),
    "titles of code": (
        '```js title="«Set it up»" {1}\nlet a\n```\n\n```js title="app.js"\n```\n\n'
        "```sh [«Output»]\nls [Files]\n```\n\n```sh [Yarn]\n```\n\n"
        "``` { .py title='«An example»' }\n```"
    ),
    "texts in a script": (
        "<Cards items={[{label: \"«One»\", value: 'One', 'linkText': '«Read on»'},\n"
        "  {text: 'npm i'}]}\n"
        "  code={`{title: 'Shown as code'}`} more={{title: 'Half ' + a}} />\n\n"
        "<Team :members=\"[{ name: 'Ann Lee', title: '«Team lead»' }]\" />"
    ),
    "attributes that read like prose": (
        '<Hero subtitle="«Start here»" buttonText="«Install»" context="Main" text="npm i" />'
    ),
    "unnamed arguments": (
        '{{< badge "«New»" >}} {{< alert "Info" >}} '
        '{{< button "Docs" "«Read the docs»" >}} {{< tabs "Two words" >}} {{< x heading="«Why»" >}}'
    ),
    "container options": "::: details «more» {open}\n«text»\n:::",
    "container attributes": ':::tip{title="«hint»" icon="x"}\n:::',
    "text directive": '«the» :abbr[«html»]{title="«markup»"} «way»',
    "attribute lists": '[«go»](u){ .md-button title="«start»" } «now»\n{: .lead #top }',
    "keys": "«press» ++ctrl+alt+del++ «in c++»",
    "critic": "«some» {++«new»++} «words»",
    "definition list": "«term»\n:   «meaning»\n\n    «more»",
    "abbreviation": "*[html]: «markup language»",
    "snippets": '--8<-- "a.md"\n\n--8<--\nb.md\nc.md\n--8<--',
    "mkdocstrings": "::: shop.cart\n    options:\n      show: all\n\n«text»",
    "references defined elsewhere": "«see» [«it»][shop.cart] [shop.till][]",
    "slash blocks": "/// note | «title»\n    attrs: {class: x}\n\n«text»\n///",
    "nested boxes": '- «item»\n\n    ???+ note "«a»"\n        === "«b»"\n            «c»',
    "shortcode arguments": '{{< figure\n  src="a b.png"\n  caption="«a cat»"\n>}}',
    "shortcode pairs": "«a» {{< b >}}«bold»{{< /b >}} {{</* shown as is */>}}",
    "code shortcodes": (
        "{{< code-toggle file=a />}}\n\n«text»\n\n"
        "{{< code-toggle >}}\na = b\n\nc\n{{< / code-toggle >}}"
    ),
    "Liquid": "{% if user %}«hello» {{ user | upcase }}{% else %}«bye»{% endif %}",
    "Liquid blocks": (
        "{% highlight ruby %}\ndef a\n\nend\n{% endhighlight %}\n"
        "{% comment %}\nnote\n{% endcomment %}\n{% raw %}\n«use» {{ name }}\n{% endraw %}"
    ),
    "templates in links": "[«a»]({{ site.url }}/a) [«b»][b]\n\n[b]: {% link my page.md %}",
    "template in a cell": "| «a» {{ x | upcase }} | «b» |\n|---|---|",
    "mdBook": "{{#include ../a.rs:2:10}}\n«write» \\{{#title name}} «here»",
    "MyST roles": "(target)=\n# «see» {ref}`«this» <label>` {py:func}`shop.pay`\n\n% a remark",
    "MyST directives": (
        "````{note} «title»\n:class: wide\n\n«text»\n\n"
        "```{code-block} python\n:caption: «sample»\nprint(a)\n```\n````\n\n"
        ":::{figure} a.png\n:alt: «a cat»\n«caption»\n:::\n\n```{toctree}\nintro\n```"
    ),
    "math": (
        "\\(a_i\\) «costs» $5, \\(«plain words»\\) $$x$$\n\n"
        "\\[\nx\n\\]\n\n\\begin{align}\na\n\nb\n\\end{align}"
    ),
    "short words in escaped brackets": "\\[«we»\\] «know» \\[«it» «is»\\] \\[x\\] \\(ab\\)",
    "math with doubled backslashes": "\\\\( a_i \\\\) «grows»\n\n\\\\[\nx\n+ y\n\\\\]",
    "admonish": '```admonish tip title="«hint»"\n«text»\n```\n\n```admonished\ncode\n```',
    "card parts": ':::{card}\n«head»\n^^^\n«body»\n+++\n«foot»\n:::\n\n+++ {"tags": []}',
    "citation": "«as shown» [@doe, p. 3]",
    "box with only a title": '??? "«more»"\n    «text»',
    "box on one line": ":::tip «short»:::",
    "marks": "«a» ==«bright»== «and» ^^«new»^^ «word», «if» «a» == «b» :+1:",
    "tabs of Vue sites": "::: tabs\n== «one»\n«text»\n@tab:active «two»#id\n«text»\n:::",
    "code import": "@[code{1-3} js](./a.js)",
    "Nuxt": '::card\n---\nicon: star\n---\n«text» :icon{name="a"} «more»\n::',
    "Nuxt's nested components": (
        "::hero\n#top\n:background\n\n#title{unwrap=p}\n  :::grid\n    ::::card\n    ---\n"
        "    to: /docs\n    title: «a»\n    code: |\n      ---\n      text: b\n    ---\n"
        "    #title\n    «c»\n\n    «d»\n    ::::\n  :::\n::\n\n    code"
    ),
    "Nuxt's inline components": '«a» :br «b» :u-kbd «c» :video{loop src="d"} :icon{.big} «e»',
    "directive without an end": "::youtube{id=a}\n\n«b»\n\n    code",
    "Slidev": "# «a»\n\n---\nlayout: two-cols\ndragPos:\n  b: 1,2\n---\n\n«c»",
    "Slidev's other keys": "«a»\n\n---\nown: b\nc: d\n---\n\n«e»\n\n---\nclickEffect: f\n---",
    "two rules": "«a»\n\n---\n«note: this»\n\n«see: that»\n\n---",
    "a rule and a heading": "«a»\n\n---\n«note: this»\n---",
    "Marp": "![bg right:40% contain](a.png) ![w:200](b.png) ![«big»](c.png) «d»",
    "Doxygen": (
        "\\page intro «a»\n\\tableofcontents\n\n\\note «b» \\ref Ship::sail «c» @subpage d\n\n"
        "@code{.cpp}\nint e;\n\nint f;\n@endcode\n\n\\snippet g.cpp h"
    ),
    "Documenter": "«a» [«b»](@ref my-name) «c»",
    "DocFX's columns": (
        ':::row:::\n    :::column:::\n        «a»\n\n        :::image alt-text="«b»":::\n'
        "    :::column-end:::\n:::row-end:::\n\n    code"
    ),
    "ReadMe": '«a»\n[block:image]\n{"images": []}\n[/block]\n«b»',
    "no settings": "«title: one»\n«author: two»\n\n«three»",
    "tag over several lines": '<my-list\n  :items="items"\n>\n  «empty»\n</my-list>',
    "Pandoc": "«see» @Fig-a, @doe_2020 [«also» @roe:b, «p». 3] «and» [«this»]{.mark} «now»",
    "Quarto": '![«a»](a.png){#fig-a fig-alt="«b»"}\n\n```{r}\n#| fig-cap: "«c»"\nplot(x)\n```',
    "Obsidian": "«see» [[a b#c|«this»]], [[d]], ![[e|left]] #tag/sub %%note%% «now» ^block-1",
    "Markdoc tags": '# «a» {% #b .c %}\n\n{% aside title="«d»" %}\n«e» {% $f %} «g»\n{% /aside %}',
    "badge": '«a» <Badge text="«new»" variant="tip" /> <Icon text="name" />',
    "fence left open in a box": "::: tip\n```sh\ncode\n:::\n\n«text»",
    "loose destinations": "[«a»](my notes.md) ![«b»](b.png =20x30) ![[c.png]]",
    "kramdown comment": "{::comment}\nhidden\n\nwords\n{:/comment}\n«a» {::comment}b{:/}",
    "text of a shortcode": '«a» {{< term text="«node»" id="node" >}} {{< t caption = "«b»" >}}',
    "code tabs": (
        '{{< tabpane lang="go" >}}\n{{< tab >}}\ncode\n{{< /tab >}}\n{{< /tabpane >}}\n'
        '{{% tab header="«one»" lang="en" text="true" %}}\n«text»\n{{% /tab %}}\n'
        "{{< card code=true >}}\ncode\n{{< /card >}}"
    ),
    "condition in a sentence": "«use» {% ifversion a %}«this»{% else %}«that»{% endif %} «now»",
    "condition around rows": "| «a» |\n|-|\n{%- if b %}\n| «c» |\n{%- endif %}\n| «d» |",
    "dollars around words": "«pay» $10, «or» «us»$ 12 «for the» $n$«th»",
    "JSON front matter": '{\n  "title": "a",\n\n  "slug": "b"\n}\n\n«text»',
    "alert with options": "> [!tip | inline] «title»",
    "mkdocstrings as a heading": "## ::: shop.cart",
    "uneven wrapping": "> «one two» \n«three four»\n>    «five six»",
    "captures": "{% capture a_url %}/a{% endcapture %}\n{% capture tip %}«text»{% endcapture %}",
    "titles of shortcodes": (
        '{{< tab "«one»" >}}\n{{< tab name="«two»" >}}\n{{% notice tip "«mind»" %}}\n'
        '{{< details name="group" >}}\n{{< alert "github" >}}\n'
        '{{< tab name="a" codelang="sh" >}}\nls\n{{< /tab >}}'
    ),
    "end of a block": "- «one»\n^\n«text»",
    "target with spaces": "(the first part)=\n# «one»",
    "slots": "::card\n#title\n«head»\n#default\n«text»\n::\n\n«#hashtag»",
    "glossary": (
        "```{glossary}\n:sorted:\n\nroot\ntop\n  «the first»\n\n  «folder»\nleaf\n\n\t«a file»\n```"
    ),
    "definition without a gap": "«text»\n[a]: /path\n\n<div>\n</div>\n  [b]: /c '«title»'",
    "rule before a heading": "---\n«not settings»\n---",
}
MDX = {
    "indented children": "<Steps>\n        1. «first»\n        2. «second»\n</Steps>",
    "expression props": '<Card icon={<A b="}" />} style={{ a: \'>\' }} title="«a»">«b»</Card>',
    "blank line in expression": "{items.map((item) => {\n\n  return <li>it's {item}</li>;\n})}",
    "names of HTML elements": '«see» <Link to="/a">«this»</Link> «and» <>«that»</>',
    "code in a component": "<CodeBlock>\n{`let a\n\nlet b`}\n</CodeBlock>",
    "long tag in a quotation": '> > <Card\n> >   title="«a»"\n> > >\n> >   «text»\n> > </Card>',
    "strings as props": """<A title={"«a»"} label={'«b»'} alt={"c" + d} id={"e"} />""",
    "anchor in brackets": "# «one» [#first]",
    "mdx-code-block": (
        '```mdx-code-block\nimport A from "a";\n```\n```mdx-code-block\n<Tab label="«one»">\n```\n'
        "«text»\n\n</Tab>"
    ),
    "regular expression": "export const open = /\\(/;\n\n«text»",
    "dollars around tags": "$<Price /> «or» <i>«us»$</i>",
    "anchors": "# «one» {#a}\n\n# «two» \\{#b}\n\n# «three» {/* #c */}",
}
SAMPLES = [
    pytest.param(path, marked + "\n", id=name)
    for path, samples in (("page.md", MARKDOWN), ("page.mdx", MDX))
    for name, marked in samples.items()
]


def unmarked(marked, change=str):
    return re.sub("«(.*?)»", lambda prose: change(prose[1]), marked)


def outline(path, text):
    return [(block.kind, block.landmarks) for block in parse_markdown(path, text.encode()).blocks]


@pytest.mark.parametrize(("path", "marked"), SAMPLES)
def test_exactly_the_prose_is_translated(path, marked):
    assert translate(unmarked(marked), shout, path) == unmarked(marked, str.upper)


@pytest.mark.parametrize(("path", "marked"), SAMPLES)
@pytest.mark.parametrize("model", [add_syntax, to_chinese], ids=["syntax", "chinese"])
def test_a_translation_has_the_blocks_and_landmarks_of_its_source(path, marked, model):
    source = unmarked(marked)
    assert outline(path, translate(source, model, path)) == outline(path, source)


def test_text_that_reads_like_a_tag_for_the_model_is_named():
    with pytest.raises(FileError, match="<g1> is text here"):
        translate('[<a b=".{{title = -->![<br> <g1>>}} word', shout)


@pytest.mark.parametrize(("mark", "other"), [('"', "'"), ("'", "’")])
def test_a_quotation_mark_cannot_end_an_argument_in_zola(mark, other):
    def call(words):
        return f"{{{{ box(text={mark}{words}{mark}) }}}}"

    page = parse_markdown("a.md", call("Some words").encode())
    (block,) = page.blocks
    assert page.compose(block.unit, [f"Ein {mark}Wort{mark}"]) == call(f"Ein {other}Wort{other}")


@pytest.mark.parametrize(("first", "texts"), [("marp: true", ["Ships"]), ("layout: a", [])])
def test_the_margins_of_a_marp_deck_are_prose(first, texts):
    text = f"---\n{first}\nheader: Ships\nfooter: '![](logo.png)'\n---\n"
    page = parse_markdown("a.md", text.encode(), translate_front_matter=True)
    units = filter(None, (block.unit for block in page.blocks))
    assert [phrase.text for unit in units for phrase in unit.phrases] == texts
