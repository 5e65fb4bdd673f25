"""LaTeX as MathML, which a browser shows without a script."""

import re
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

_FORMULA = re.compile(
    r"\$\$(?P<block>.+?)\$\$|\\\[(?P<bracketed>.+?)\\\]|\\\((?P<inline>.+?)\\\)"
    r"|\$(?!\s)(?P<dollars>[^$]+)(?<!\s)\$(?!\d)",
    re.DOTALL,
)


def mathml(latex: str, block: bool) -> str:
    """What cannot be converted is shown as it was typed."""
    # latex2mathml does not know `aligned` or `arg`, and would number `align` from 1 each time.
    known = re.sub(r"(\\(?:begin|end))\{(?:align|aligned|eqnarray\*?)\}", r"\1{align*}", latex)
    known = re.sub(r"\\(arg(?:max|min)?)(?![a-z])", r"\\operatorname{\1}", known)
    try:
        root = convert_to_element(known, display="block" if block else "inline")
    except Exception:  # its errors have no common base
        return f"<code>{escape(latex)}</code>"
    # Its texts hold entities, and its own way to write those out lets a student's tags through.
    for element in root.iter():
        element.text = unescape(element.text or "")
    return tostring(root, encoding="unicode", short_empty_elements=False)


def with_formulas(text: str) -> str:
    """As HTML, for the text of a page that left its formulas to MathJax."""
    pieces, end = [], 0
    for match in _FORMULA.finditer(text):
        block = match["block"] or match["bracketed"]
        latex = block or match["inline"] or match["dollars"]
        pieces += [escape(text[end : match.start()]), mathml(latex, bool(block))]
        end = match.end()
    return "".join(pieces) + escape(text[end:])
