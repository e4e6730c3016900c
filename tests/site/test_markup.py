"""Highlighted code is made of fewer elements, and reads and looks the same."""

import re

from bs4 import BeautifulSoup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from oddsbook.site.markup import join_plain_code


def test_plain_runs_are_joined_and_coloured_words_are_not():
    code = 'fit.predict(data, at="<b>")[0] < limit  # a.b\nnext_line.name\n'
    joined = BeautifulSoup(
        join_plain_code(highlight(code, PythonLexer(), HtmlFormatter())), "html.parser"
    )
    assert joined.pre.text == code
    assert [(span["class"][0], span.text) for span in joined.select("span[class]")] == [
        ("n", "fit.predict(data, at"),
        ("o", "="),
        ("s2", '"<b>"'),
        ("p", ")["),
        ("mi", "0"),
        ("p", "]"),
        ("o", "<"),
        ("n", "limit"),
        ("c1", "# a.b"),
        ("n", "next_line.name"),
    ]


def test_names_and_brackets_share_a_style_in_the_light_and_in_the_dark(site):
    sheet = (site / "_static" / "pygments.css").read_text(encoding="utf-8")
    names, brackets = (re.findall(rf"(.*) \.{kind} (\{{.*\}})", sheet) for kind in "np")
    assert len(names) == 2 and names == brackets
