"""The book itself, which the tests share so that each page is read once."""

from oddsbook.paths import book_root
from oddsbook.running.book import Book

BOOK = Book(book_root())
