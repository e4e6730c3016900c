"""The files of the real site: links, downloads and weight."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from oddsbook.paths import book_root

MAX_PAGE_BYTES = 1_500_000


@cache
def parse(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


@cache
def ids(file):
    return [element["id"] for element in parse(file).select("[id]")]


def broken_links(file):
    broken = []
    for element in parse(file).select("[href], [src]"):
        link = element.get("href") or element.get("src") or ""
        url = urlsplit(link)
        if url.scheme:
            continue
        target = (file.parent / unquote(url.path)).resolve() if url.path else file
        # A link from the root would break on a site that is served under a path, as Pages does.
        exists = target.is_file() and not link.startswith("/")
        if not exists or (url.fragment and unquote(url.fragment) not in ids(target)):
            broken.append(link)
    return broken


def test_every_internal_link_and_anchor_leads_somewhere(site, page_path):
    assert broken_links(site / page_path) == []


def test_the_link_check_finds_planted_faults(tmp_path):
    page = tmp_path / "page.html"
    page.write_text('<a id="a" href="#a"></a><a href="page.html#b"></a><img src="gone.png">')
    assert broken_links(page) == ["page.html#b", "gone.png"]


def test_no_id_is_used_twice(site, page_path):
    found = ids(site / page_path)
    assert {name for name in found if found.count(name) > 1} == set()


def test_no_markup_is_left_showing(site, page_path):
    article = parse(site / page_path).select_one("article.bd-article")
    prose = " ".join(
        text for text in article.find_all(string=True) if not text.find_parent(_is_not_prose)
    )
    assert re.findall(r"\{eval\}|\{cite|\{numref\}|:::|```|\*\*|np\.float|\\[a-z]+\{", prose) == []


def _is_not_prose(tag):
    return tag.name in {"pre", "code"} or bool({"math", "cell_output"} & set(tag.get("class", [])))


def test_a_page_is_light(site, page_path):
    file = site / page_path
    images = {image["src"] for image in parse(file).select("article img[src*='_images/']")}
    files = [file, *(file.parent / image for image in images)]
    assert sum(part.stat().st_size for part in files) < MAX_PAGE_BYTES


def test_a_page_offers_the_students_notebook(site, page_path):
    file = site / page_path
    links = parse(file).select("a[download]")  # at the top, and under some exercises
    offered = {(file.parent / link["href"]).read_bytes() for link in links}
    notebook = book_root() / "notebooks" / f"{Path(page_path).stem}.ipynb"
    assert offered == (set() if page_path == "index.html" else {notebook.read_bytes()})


def test_every_address_of_the_released_site_still_works(site):
    lines = Path(__file__).with_name("released-addresses.txt").read_text("utf-8").splitlines()
    lost = []
    for line in lines[1:]:
        if not line.startswith(" "):
            file = site / line
            lost += [] if file.is_file() else [line]
        elif file.is_file() and line.removeprefix("  #") not in ids(file):
            lost.append(file.name + line.strip())
    assert lost == [], "say in chapters/moved-anchors.yml where each anchor now leads"


def test_a_chapter_links_to_its_slides(site, page_path):
    links = [link["href"] for link in parse(site / page_path).select("a.open-slides")]
    name = Path(page_path).name
    assert links == ([f"../slides/{name}"] if name[0].isdigit() else [])
