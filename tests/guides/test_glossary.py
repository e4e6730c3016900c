"""The glossary has every term that a page defines in bold, in order, with a link to its section."""

import re

import pytest
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from oddsbook.running.page import Page
from tests.real_book import BOOK

LESSONS = [name for name in BOOK.names() if name[0].isdigit() or name == "logs-and-exponents"]
ENTRY = re.compile(r"^\*\*(.+?)\.\*\* (.+?)\n$", re.M | re.S)
ENTRIES = ENTRY.findall(BOOK.page("glossary").source + "\n")


def bold_terms(page):
    """Yield each bold term with its section. A bold sentence or "a." ends in a stop: not a term."""
    slugs, section = iter(page.anchors), ""
    for block in page.blocks:
        if block.kind == "heading":
            section = next(slugs)
        for prose in [part for part in (block, *block.children) if part.kind == "prose"]:
            for node in SyntaxTreeNode(MarkdownIt().parse(prose.body)).walk():
                if node.type == "strong":
                    term = "".join(child.content or " " for child in node.children)
                    if not term.endswith((".", ":", "?")):
                        yield term, section


def names_in(headword):
    """Give both names of a headword such as "AIC (Akaike information criterion)"."""
    return [name.strip().casefold() for name in re.split(r"[()]", headword) if name.strip()]


def faults(page):
    definitions = {name: text for headword, text in ENTRIES for name in names_in(headword)}
    top = next(iter(page.anchors))
    for term, section in bold_terms(page):
        link = f"({page.name}.md)" if section == top else f"({page.name}.md#{section})"
        if term.casefold() not in definitions:
            yield f"{term} is not in the glossary"
        elif link not in definitions[term.casefold()]:
            yield f"{term} should link to {link}"


@pytest.mark.parametrize("name", LESSONS)
def test_each_bold_term_has_an_entry_that_links_to_its_section(name):
    assert list(faults(BOOK.page(name))) == []


def test_each_entry_is_a_term_that_a_page_defines():
    defined = {term.casefold() for name in LESSONS for term, _ in bold_terms(BOOK.page(name))}
    assert [headword for headword, _ in ENTRIES if not defined & set(names_in(headword))] == []


def test_entries_are_in_alphabetical_order_without_repeats():
    keys = [re.sub(r"[-–]", " ", names_in(headword)[0]) for headword, _ in ENTRIES]
    assert keys == sorted(set(keys))


def test_a_missing_term_and_a_wrong_link_are_caught():
    text = (
        "# A\n\n## B\n\nWrite `x**2` for a **square\nthing** or the **odds**.\n\n"
        "- **a.** A choice\n\n:::{admonition} Note\nA **boxed term**.\n:::\n"
    )
    assert list(faults(Page("99-a", text))) == [
        "square thing is not in the glossary",
        "odds should link to (99-a.md#b)",
        "boxed term is not in the glossary",
    ]
