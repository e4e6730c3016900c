"""The Sphinx extension that ``_config.yml`` loads."""

from docutils import nodes
from sphinx.application import Sphinx

from oddsbook.running.page import chapter_number
from oddsbook.site.builder import BookBuilder

EXTENSIONS = [
    "oddsbook.site.sources",
    "oddsbook.site.anchors",
    "oddsbook.site.theme",
    "oddsbook.site.terms",
    "oddsbook.site.search",
    "oddsbook.site.downloads",
    "oddsbook.exercises.on_site",
    "oddsbook.slides.on_website",
]


def setup(app: Sphinx) -> None:
    """Register the builder and the parts of the site."""
    app.add_builder(BookBuilder, override=True)
    for extension in EXTENSIONS:
        app.setup_extension(extension)
    app.connect("doctree-read", _number_title, priority=400)  # before titles are collected


def _number_title(app: Sphinx, doctree: nodes.document) -> None:
    if (number := chapter_number(app.env.docname)) and (title := doctree.next_node(nodes.title)):
        title.insert(0, nodes.inline("", f"{number}. ", classes=["chapter-number"]))
