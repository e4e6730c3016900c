"""The book's one author-year style, for citations and for the list of references."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from pybtex.backends.markdown import Backend
from pybtex.database import Entry, Person
from pybtex.database.input.bibtex import Parser
from pybtex.exceptions import PybtexError
from pybtex.richtext import HRef, Tag, Text

from oddsbook.errors import UserError
from oddsbook.running.inline import escape

CITE_ROLES = ("cite:t", "cite:p")

_STANDALONE = {"book", "manual", "phdthesis", "techreport"}
_ISSUERS = ["publisher", "institution", "school", "organization", "howpublished", "note"]


class Bibliography:
    """The works in the BibTeX files under a book's ``chapters`` folder."""

    def __init__(self, root: Path) -> None:
        self._works: dict[str, Entry] = {}
        for file in sorted((root / "chapters").rglob("*.bib")):
            try:
                works = Parser(encoding="utf-8-sig").parse_file(str(file)).entries
            except PybtexError as error:
                raise UserError(f"{file.name} is not readable BibTeX: {error}") from None
            if repeated := self._works.keys() & works.keys():
                raise UserError(f"{file.name} repeats the key '{min(repeated)}' of another file")
            self._works.update(works.items())

    def keys(self, chosen: Iterable[str] | None = None) -> list[str]:
        """List the chosen keys, or all of them, in order of author and year."""
        keys = set(self._works if chosen is None else chosen)
        if unknown := keys - self._works.keys():
            raise UserError(f"unknown citation key: there is no chapters/bib/{min(unknown)}.bib")
        return sorted(keys, key=lambda key: (_order(self._works[key]), key))

    def cited(self, content: str) -> list[str]:
        """List the keys in the content of a citation role."""
        return self.keys(key.strip() for key in content.split(","))

    def cite(self, role: str, content: str, link: Callable[[str, str], str] | None = None) -> str:
        """Write "Mroz (1987)" for ``cite:t`` and "(Mroz, 1987)" for ``cite:p``, as Markdown.

        ``link(words, key)`` can make each work a link.
        """
        form, whole = ("{} ({})", "{}") if role == "cite:t" else ("{}, {}", "({})")
        works = []
        for key in self.cited(content):
            entry = self._works[key]
            words = escape(form.format(_surnames(entry), _year(entry)))
            works.append(link(words, key) if link else words)
        return whole.format("; ".join(works))

    def reference(self, key: str) -> str:
        """Write one work in full, as a line of Markdown."""
        line = _formatted(self._works[key]).render(Backend())
        return re.sub(r"\\([.()])", r"\1", line)  # Jupyter would take \( for maths


def _surnames(entry: Entry) -> str:
    names = [str(_surname(person)) for person in _people(entry)] or ["Anonymous"]
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)


def _surname(person: Person) -> Text:
    return Text(" ").join(person.rich_prelast_names + person.rich_last_names)


def _year(entry: Entry) -> str:
    return str(_field(entry, "year")) or "n.d."


def _formatted(entry: Entry) -> Text:
    title = _field(entry, "title")
    parts = [
        Text(_names(_people(entry)), " (", _year(entry), ")"),
        Tag("em", title) if entry.type in _STANDALONE else title,
        _place(entry),
        *(_field(entry, name) for name in _ISSUERS),
    ]
    sentences = [Text(part).add_period() for part in parts if part]
    doi = entry.fields.get("doi")
    if url := f"https://doi.org/{doi}" if doi else entry.fields.get("url"):
        url = url.replace("\\_", "_")
        sentences.append(HRef(url, url))
    return Text(" ").join(sentences)


def _place(entry: Entry) -> Text:
    """Say where in a journal or a collection the work is, or which edition it is."""
    volume, number, edition = (_field(entry, name) for name in ("volume", "number", "edition"))
    within = _field(entry, "journal") or _field(entry, "booktitle")
    parts = [
        within and Text("In " if "booktitle" in entry.fields else "", Tag("em", within)),
        Text(volume, "(", number, ")") if volume and number else volume or number,
        edition and Text(_ordinal(str(edition)), " edition"),
        _field(entry, "pages"),
    ]
    return Text(", ").join(part for part in parts if part)


def _ordinal(edition: str) -> str:
    if not edition.isdecimal():
        return edition[0].upper() + edition[1:]
    return edition + {"1": "st", "2": "nd", "3": "rd"}.get(edition, "th")


def _people(entry: Entry) -> list[Person]:
    return entry.persons.get("author") or entry.persons.get("editor", [])


def _names(people: list[Person]) -> Text:
    *others, last = [_name(person) for person in people] or [Text("Anonymous")]
    return Text(Text(", ").join(others), " and ", last) if others else last


def _name(person: Person) -> Text:
    surname = _surname(person)
    given = person.rich_first_names + person.rich_middle_names
    initials = " ".join("-".join(f"{part[0]}." for part in str(name).split("-")) for name in given)
    return Text(surname, ", ", initials) if given else surname


def _field(entry: Entry, name: str) -> Text:
    return Text.from_latex(entry.fields.get(name, ""))


def _order(entry: Entry) -> tuple[list[str], str]:
    return [str(_name(person)).casefold() for person in _people(entry)], _year(entry)
