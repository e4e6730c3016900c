"""Give each entry of the glossary an anchor, and link the book's terms to it."""

import re
from functools import lru_cache
from pathlib import PurePath

from bs4 import BeautifulSoup, NavigableString, Tag
from docutils import nodes
from sphinx.application import Sphinx

GLOSSARY = "chapters/glossary"
# Pages in which a reader looks something up, and which teach nothing.
LOOK_UP_PAGES = {"helpers-reference", "references"}
# Tags and classes within which a mention gets no link.
_NOT_RUNNING_PROSE = {"a", "code", "strong", "details", "table", "math", "admonition-title"}
_NOT_RUNNING_PROSE |= {"objectives", "exercise", "cell_output", "no-search"}


def setup(app: Sphinx) -> None:
    """Link the terms of each page as it is written."""
    app.connect("book-page-body", _link_page)


def names_in(headword: str) -> list[str]:
    """Give both names of a headword such as "AIC (Akaike information criterion)."."""
    names = (" ".join(name.split()) for name in re.split(r"[()]", headword.removesuffix(".")))
    return [name for name in names if name]


def anchor_of(headword: str) -> str:
    """Give the id of a glossary entry, such as ``term-odds-ratio``."""
    return nodes.make_id(f"term {names_in(headword)[0]}".replace("–", "-"))


def link_terms(body: BeautifulSoup, headwords: list[str], glossary: str) -> None:
    """Link each bold definition, and the first mention of a term that another page defines.

    A mention counts only for a phrase or an acronym: "power" or "event" may be just a word.
    """
    entries = {name: anchor_of(word) for word in headwords for name in names_in(word)}
    anchors = {_folded(name): anchor for name, anchor in entries.items()}
    linked = set()

    def link(anchor: str, words: str | None = None) -> Tag:
        linked.add(anchor)
        return body.new_tag("a", attrs={"class": "term"}, href=f"{glossary}#{anchor}", string=words)

    for bold in body.find_all("strong"):
        if (anchor := anchors.get(_folded(bold.get_text()))) and not bold.find_parent("a"):
            bold.wrap(link(anchor))

    phrases = [name for name in entries if re.search("[ -]", name) or name.isupper()]
    mention = _any_of(phrases)
    for text in [text for p in body.find_all("p") for text in p.find_all(string=True)]:
        # Every mention is matched, or "kernel logistic regression" could pass for a shorter term.
        matches = list(mention.finditer(text))
        if not matches or not _is_running_prose(text):
            continue
        pieces: list[Tag | str] = []
        done = 0
        for match in matches:
            if (anchor := anchors[_folded(match[0])]) not in linked:
                pieces += [text[done : match.start()], link(anchor, match[0])]
                done = match.end()
        text.replace_with(*pieces, text[done:])


def _link_page(app: Sphinx, page: str, body: BeautifulSoup) -> None:
    if page == GLOSSARY:
        for headword in body.select("section > p > strong:first-child"):
            if headword.parent and headword.previous_sibling is None:
                headword.parent.attrs |= {"id": anchor_of(headword.text), "class": "entry"}
    elif GLOSSARY in app.env.found_docs and _teaches(app, page):
        link_terms(body, _headwords(app), app.builder.get_relative_uri(page, GLOSSARY))


def _teaches(app: Sphinx, page: str) -> bool:
    return page != app.config.root_doc and PurePath(page).name not in LOOK_UP_PAGES


@lru_cache(maxsize=1)
def _headwords(app: Sphinx) -> list[str]:
    """List the bold words that open the glossary's paragraphs."""
    return [
        bold.astext()
        for bold in app.env.get_doctree(GLOSSARY).findall(nodes.strong)
        if isinstance(bold.parent.parent, nodes.section)
        and bold.parent.astext().startswith(bold.astext())
    ]


def _is_running_prose(text: NavigableString) -> bool:
    kinds = ({tag.name, *tag.get_attribute_list("class")} for tag in text.parents)
    return all(map(_NOT_RUNNING_PROSE.isdisjoint, kinds))


def _folded(name: str) -> str:
    """Make a term the same in either case, singular or plural, and across the end of a line."""
    return " ".join(name.lower().split()).removesuffix("s")


def _any_of(phrases: list[str]) -> re.Pattern[str]:
    longest_first = sorted(map(_folded, phrases), key=len, reverse=True)
    patterns = [r"\s+".join(map(re.escape, phrase.split())) for phrase in longest_first]
    return re.compile(rf"(?<![\w-])(?:{'|'.join(patterns) or '(?!)'})s?(?![\w-])", re.IGNORECASE)
