"""Settings and fixtures that every test shares."""

import gc
import os
from pathlib import Path

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

from oddsbook.paths import work_folder
from oddsbook.running.book import Book
from oddsbook.running.cache import RunCache
from tests.browsers import browser, chromium, driver, each_browser, firefox  # noqa: F401
from tests.real_book import BOOK
from tests.scheduling import (  # noqa: F401
    pytest_collection_modifyitems,
    pytest_xdist_auto_num_workers,
)

# The same examples on every run, and no verdict that depends on the speed of the machine.
settings.register_profile(
    "book",
    derandomize=True,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("book")

matplotlib.use("agg")

WORKS = {
    "one2001": r"@book{one2001, author={M{\"u}ller, A.}, title={A Sample}, year={2001}}",
    "many2002": "@book{many2002, author={Able, A. and Baker, B. and Cole, C.},"
    " title={Another}, year={2002}}",
}


def pytest_ignore_collect(collection_path):
    """Keep nbval off the notebooks that are test data."""
    return collection_path.suffix == ".ipynb" or None


def pytest_configure():
    """Pass startup/ on to the workers, and to the kernels and commands that they start."""
    folders = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    startup = str(Path(__file__).with_name("startup"))
    os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(filter(None, [*folders, startup])))


def pytest_collection_finish():
    """Spare the garbage collector the libraries and the tests, which last the whole session."""
    gc.freeze()


@pytest.fixture(scope="session")
def runs():
    """The runs of the book's own pages, which the tests share with each other and with builds."""
    return RunCache(BOOK, work_folder())


@pytest.fixture(scope="session")
def make_book(tmp_path_factory):
    """Write a book from a dictionary of pages."""

    def make(pages, config="title: Sample\n"):
        root = tmp_path_factory.mktemp("book")
        (root / "chapters" / "bib").mkdir(parents=True)
        (root / "_config.yml").write_text(config, encoding="utf-8")
        for key, entry in WORKS.items():
            (root / "chapters" / "bib" / f"{key}.bib").write_text(entry, encoding="utf-8")
        for name, text in pages.items():
            (root / "chapters" / f"{name}.md").write_text(text, encoding="utf-8")
        return Book(root)

    return make
