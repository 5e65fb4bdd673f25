"""Text, Markdown, HTML and notebooks."""

import base64
import json
import re

import pytest

from grader.previews import Preview

PNG = "data:image/png;base64,AAAA"


def starts(html):
    return dict(re.findall(r'<span data-question="(.*?)">([^<\n]*)', html))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_text_is_shown_as_typed(previews, saved, encoding):
    file = saved("answers", "Café <b>\r\n% 1.1\r\nx\r\n".encode(encoding))
    html = '<pre>Café &lt;b&gt;\n<span data-question="1.1">% 1.1\n</span>x\n</pre>'
    assert previews.of(file) == Preview(html=html)


def test_markdown_has_tables_formulas_and_starts(previews, saved):
    text = (
        "- [2.1 Coins](#coins)\n\n## 1.1 Bayes\n\n$x^2 < 1$\n\n|a|b|\n|-|-:|\n|$A|B$|2.2|\n\n"
        "```\n2.2\n```\n\n### 1.2\n\nText\n**(b)** No ![](plots/my%20plot.png)\n\n$$\\frac{1}{$$\n"
    )
    html = previews.of(saved("a.md", text)).html
    assert starts(html) == {"1.1": "1.1 Bayes", "1.2b": "(b)"}
    assert "<msup><mi>x</mi><mn>2</mn></msup><mo>&lt;</mo>" in html
    assert "<td>2.2</td>" in html
    assert "[Picture in another file: plots/my plot.png]" in html
    assert "<code>\\frac{1}{</code>" in html


@pytest.mark.parametrize(
    "typed",
    [
        "L = p**k * (1-p)**(n-k)",
        "0.575*0.55 = 0.316, and 2*(2**n-1)",
        "(a)*(b)*(c) or X'*X*-1",
        "if 0<p and p>0.5, or a<b and b>c, then <x> holds",
    ],
)
def test_markdown_leaves_arithmetic_as_it_was_typed(previews, saved, typed):
    html = previews.of(saved("a.md", f"**So**, *then* x<sub>i</sub>: {typed}")).html
    start = "<p><strong>So</strong>, <em>then</em> x<sub>i</sub>: "
    assert html == f"{start}{typed.replace('<', '&lt;').replace('>', '&gt;')}</p>\n"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<script>f()</script><style>p{}</style><title>t</title>x", "x"),
        ('<p id=a class=b style="top:0" onclick="f()" title=t>x', "<p>x</p>"),
        ('<span data-question="1.1">x</span>', "<span>x</span>"),
        ("<form><input name=a><button>x</button></form></div>", "x"),
        ('<a href="javascript:f()">x</a>', "x"),
        ('<a href="https://example.org">x</a>', "x <small>(https://example.org)</small>"),
        ('<h2>x<a href="#x">¶</a></h2>', "<h2>x</h2>"),
        ('<img src="/marks" onerror="f()">', "<em>[Picture in another file: /marks]</em>"),
        ('<img src="data:text/html,x">', "<em>[Picture in another file: data:text/html,x]</em>"),
        (f'<img src="{PNG}" srcset="a.png" onload="f()">', f'<img src="{PNG}">'),
        ('<p><svg onload="f()"><script>f()</script></svg>', "<p><em>[Not shown: svg]</em></p>"),
        ('<math href="x"><mi style="top:0">x</mi></math>', "<math><mi>x</mi></math>"),
        (r"\(x\), $5 or $6", '<math display="inline"><mrow><mi>x</mi></mrow></math>, $5 or $6'),
        ("x<br>Q2.1", 'x<br><span data-question="2.1">Q2.1</span>'),
    ],
)
def test_html_keeps_only_what_is_allowed(previews, saved, written, shown):
    assert previews.of(saved("a.html", written)) == Preview(html=shown)


def test_a_formula_brings_no_markup_in(previews, saved):
    text = r"""$\text{<span data-question="1.1">x</span><img src="data:text/html,x">}$
    $\text{<span/data-question="1.1">}$ $\href{a}{b} \style{top:0}{c}$"""
    for name, content in [("a.md", text), ("a.html", text.replace("<", "&lt;"))]:
        assert not re.search(
            "<[^>]*(src|href|style|data-question)=", previews.of(saved(name, content)).html
        )


def test_svg_is_shown_as_a_picture(previews, saved):
    svg = b'<?xml version="1.0"?>\n<!-- plot -->\n<svg><script>f()</script></svg>'
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    assert previews.of(saved("plot.svg", svg)).html == f'<img src="{address}">'


def test_a_notebook_shows_text_and_plots_and_folds_code(previews, saved):
    outputs = [
        {"text": ["10%\r100%\n", "2.1\n"]},
        {"data": {"image/png": "AA\nAA\n", "text/plain": ["<Figure>"]}},
        {"data": {"text/html": ["<table><tr><td>7"], "text/plain": "7"}},
        {"ename": "ValueError", "evalue": "\x1b[31mbad"},
    ]
    cells = [
        {"cell_type": "markdown", "source": "<details><!--"},
        {
            "cell_type": "markdown",
            "source": ["# 1.1\n", "![](attachment:a%20b.png)"],
            "attachments": {"a b.png": {"image/png": "AAAA"}},
        },
        {"cell_type": "code", "source": "# 2.2\na < b", "outputs": outputs},
    ]
    assert previews.of(saved("a.ipynb", json.dumps({"cells": cells}))).html == (
        '<details></details><h1><span data-question="1.1">1.1</span></h1>\n'
        f'<p><img src="{PNG}" alt=""></p>\n'
        "<details><summary>Code</summary><pre># 2.2\na &lt; b</pre></details>"
        f'<pre><samp>100%\n2.1\n</samp></pre><p><img src="{PNG}"></p>'
        "<table><tbody><tr><td>7</td></tr></tbody></table><pre><samp>ValueError: bad</samp></pre>"
    )


@pytest.mark.parametrize("name", ["a.txt", "a.html"])
@pytest.mark.parametrize("line", ["é" * 999 + "<p>\n", "xé" * 500])
def test_a_long_file_is_cut(previews, saved, name, line):
    preview = previews.of(saved(name, line * 1200))
    assert 90_000 < preview.html.count("é") < len(preview.html) < 1_100_000
    assert "too long to show whole" in preview.note


@pytest.mark.parametrize(
    ("name", "content", "note"),
    [
        ("a.docx", b"PK\x03\x04\x14\x00", "can be downloaded"),
        ("a.rtf", rb"{\rtf1 x}", "can be downloaded"),
        ("a.pdf", b"", "is empty"),
        ("a.html", b"<script>f()</script>", "nothing that can be shown"),
        ("a.ipynb", b'{"cells": [', "damaged"),
    ],
)
def test_what_cannot_be_shown_has_a_note(previews, saved, name, content, note):
    preview = previews.of(saved(name, content))
    assert note in preview.note
    assert not preview.html and not preview.pages
