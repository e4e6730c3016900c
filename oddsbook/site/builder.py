"""Sphinx's HTML builder, changed in how it numbers and places this book's pages."""

from docutils import nodes
from docutils.utils import new_document
from sphinx.builders.html import StandaloneHTMLBuilder

from oddsbook.running.page import chapter_number


class BookBuilder(StandaloneHTMLBuilder):
    """Takes the place of the builder named "html"."""

    # The front page is the site's index.html, not a redirect to chapters/index.html.
    def get_target_uri(self, docname: str, typ: str | None = None) -> str:
        return super().get_target_uri(self._place(docname), typ)

    def get_outfilename(self, pagename: str) -> str:
        return super().get_outfilename(self._place(pagename))

    def _place(self, page: str) -> str:
        return "index" if page == self.config.root_doc else page

    def index_page(self, pagename: str, doctree: nodes.document, title: str) -> None:
        """Give Sphinx's search index only the title. The book has an index of its own."""
        super().index_page(pagename, new_document(pagename), title)

    def prepare_writing(self, docnames: set[str]) -> None:
        super().prepare_writing(docnames)
        self._number_by_chapter()

    def _number_by_chapter(self) -> None:
        """Count figures and exercises afresh on each page: Figure 4.1, Exercise 4.1."""
        for page, kinds in self.env.toc_fignumbers.items():
            chapter = chapter_number(page)
            for kind, numbers in kinds.items():
                kinds[kind] = {
                    label: (chapter, count) if chapter else (count,)
                    for count, label in enumerate(sorted(numbers, key=numbers.__getitem__), 1)
                }
