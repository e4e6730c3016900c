"""Join the pages of a built site into one HTML document, laid out as a printed book."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

import yaml
from bs4 import BeautifulSoup, SoupStrainer, Tag
from jinja2 import Environment, FileSystemLoader

from oddsbook.site.theme import MATHJAX, MATHJAX_CONFIG, STATIC

_SCREEN_ONLY = (
    ".screen-only, .answer-box, .headerlink, .toctree-wrapper, .start, .folded-code > summary, "
    "iframe, script, style"
)


@dataclass
class Page:
    """A page of the site, ready to print. Its name is also the id that links lead to."""

    name: str
    title: str
    body: Tag
    solutions: list[Tag]


class PrintedBook:
    """The book at ``root``, read from its built ``site``."""

    def __init__(self, root: Path, site: Path) -> None:
        self.site = site.resolve()
        self.config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
        toc = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
        self.front = _read_page(self.site / "index.html")
        self.parts = [
            (part.get("caption", ""), self._pages(part["chapters"]))
            for part in toc.get("parts", [toc])
        ]

    def _pages(self, entries: list[dict]) -> list[Page]:
        pages = []
        for entry in entries:
            if "file" in entry:
                pages.append(_read_page(self.site / f"{entry['file'].removesuffix('.md')}.html"))
            pages += self._pages(entry.get("sections", []))
        return pages

    def html(self, page_numbers: Mapping[str, int]) -> str:
        """Write the document. ``page_numbers`` says where each id fell in an earlier printing."""
        templates = Environment(
            loader=FileSystemLoader(STATIC.with_name("templates")), autoescape=True
        )
        templates.filters["css_text"] = lambda text: "".join(f"\\{ord(c):06x}" for c in text)
        return templates.get_template("printed-book.html").render(
            config=self.config,
            front=self.front,
            parts=self.parts,
            pages=[page for _, pages in self.parts for page in pages],
            page_numbers=page_numbers,
            static=(self.site / "_static").as_uri(),
            mathjax=MATHJAX,
            mathjax_config=MATHJAX_CONFIG,
        )


def _read_page(file: Path) -> Page:
    html = file.read_text(encoding="utf-8")
    soup = BeautifulSoup(html, "html.parser", parse_only=SoupStrainer("article"))
    body = soup.select("article.bd-article")[0]
    for screen_only in body.select(_SCREEN_ONLY):
        screen_only.decompose()
    for fold in body.select("details, summary"):
        fold.name = "div"
    for image in body.select("img[src]:not([src^='data:'])"):
        image["src"] = (file.parent / unquote(str(image["src"]))).resolve().as_uri()
    _make_ids_unique(body, file.stem)
    solutions = [_take_solution(soup, box) for box in body.select(".admonition.solution")]
    body.name, body.attrs = "div", {}
    return Page(file.stem, body.select("h1")[0].get_text(), body, solutions)


def _make_ids_unique(body: Tag, name: str) -> None:
    """Put the page's name before each id, and point links to other pages at those ids."""
    for element in body.select("[id]"):
        element["id"] = f"{name}--{element['id']}"
    for link in body.select("a[href]"):
        url = urlsplit(str(link["href"]))
        if not url.scheme:
            page = Path(url.path).stem or name
            link["href"] = f"#{page}--{url.fragment}" if url.fragment else f"#{page}"


def _take_solution(soup: BeautifulSoup, solution: Tag) -> Tag:
    """Lift a solution out of its page, leaving it and its exercise linked to each other."""
    exercise = solution.find_all_previous("div", class_="exercise", limit=1)[0]
    name = " ".join(exercise.select(".admonition-title")[0].get_text().split())
    title = solution.select(".admonition-title")[0]
    title.string = "Solution to "
    title.append(soup.new_tag("a", href=f"#{exercise['id']}", string=name))
    pointer = soup.new_tag("p", attrs={"class": "to-solution"})
    pointer.append(soup.new_tag("a", href=f"#{solution['id']}", string="Solution"))
    exercise.append(pointer)
    return solution.extract()
