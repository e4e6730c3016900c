"""Changes to each page's HTML, so that it works by keyboard, on a phone and without scripts."""

import re

from bs4 import BeautifulSoup, NavigableString, Tag

_NUMBER = re.compile(r"[-−+<> ]*[\d.,]+(e[-+]\d+)?%?")
_PLAIN = r'<span class="(?:[np]">[^<]*|o">\.)</span>'
_PLAIN_RUN = re.compile(rf"{_PLAIN}(?: *{_PLAIN})+")
_TAG = re.compile("<[^>]*>")


def join_plain_code(html: str) -> str:
    """Make one element of each run of names, dots and brackets, which share the text's colour.

    Pygments gives each its own, and they would be a third of all the elements of a chapter.
    """
    return _PLAIN_RUN.sub(lambda run: f'<span class="n">{_TAG.sub("", run[0])}</span>', html)


def polish(page: BeautifulSoup, front: bool = False) -> None:
    """Make the folds, tables and equations in a page's body accessible."""
    # One pass, since a search by selector visits every token of the highlighted code.
    for tag in page.find_all(["section", "div", "details", "table", "span"]):
        classes = set(tag.get_attribute_list("class"))
        if tag.get("id") in ("exercise-content", "solution-content"):
            tag.unwrap()  # sphinx-exercise gives these two ids to every exercise and solution
        elif {"admonition", "dropdown"} <= classes:
            _fold(tag)
        elif tag.name == "details" and "hide" in classes:
            tag["class"] = "folded-code"  # without the theme's box round it
            tag.select("summary")[0].attrs.clear()  # its label hides the words that it shows
        elif tag.name == "table" and tag.find_parent(class_="cell_output"):
            _output_table(page, tag)
        elif tag.name == "div" and "math" in classes:
            tag["tabindex"] = "0"  # a wide one scrolls
        elif "math" in classes:
            _keep_punctuation(page, tag)
    if front:
        _front_page(page)


def _front_page(page: BeautifulSoup) -> None:
    """Set the opening words beside the first figure, which a code cell cannot be told to do."""
    top = page.select("section")[0]
    top["class"] = " ".join([*top.get_attribute_list("class"), "front-page"])
    for words in page.select("div.pitch:has(+ div.cell)"):
        figure = words.find_next_siblings("div")[0]
        words.wrap(page.new_tag("div", attrs={"class": "opening"})).append(figure)


def _keep_punctuation(page: BeautifulSoup, formula: Tag) -> None:
    """Stop a comma or a full stop after a formula from starting the next line."""
    after = formula.next_sibling
    if isinstance(after, NavigableString) and (marks := re.match(r"[.,;:?!)]+", after)):
        after.replace_with(after[marks.end() :])
        formula.wrap(page.new_tag("span", attrs={"class": "unbroken"})).append(marks[0])


def _fold(box: Tag) -> None:
    box.name = "details"
    box["class"] = " ".join(name for name in box.get_attribute_list("class") if name != "dropdown")
    for title in box.select(":scope > .admonition-title"):
        title.name = "summary"


def _output_table(page: BeautifulSoup, table: Tag) -> None:
    """Let a table from pandas or statsmodels scroll on its own, and take the site's style."""
    table.attrs.pop("border", None)
    for header in table.select("th"):
        if not header.get_text(strip=True):
            header.name = "td"
    # Numbers line up on the right, and a column of words on the left.
    rows = [row.select("th, td") for row in table.select("tr")]
    if not table.select("[rowspan], [colspan]") and "dataframe" in table.get_attribute_list(
        "class"
    ):
        for column in zip(*rows, strict=False):
            values = [cell.get_text(strip=True) for cell in column if cell.find_parent("tbody")]
            if not any(map(_NUMBER.fullmatch, values)):
                for cell in column:
                    cell["class"] = "words"
    # The theme makes a container of this class focusable when it overflows.
    table.wrap(page.new_tag("div", attrs={"class": "pst-scrollable-table-container"}))
