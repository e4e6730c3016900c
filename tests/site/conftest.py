"""The real site, built if it is out of date, and a small book for tests that build many times.

Set ODDSBOOK_SITE to the folder of a site that is already built, and the tests use that.
"""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import yaml

from oddsbook.paths import book_root, work_folder
from oddsbook.site.serve import address, open_server

SAMPLE_TOC = """\
format: jb-book
root: chapters/index
parts:
  - caption: The only part
    chapters:
      - file: chapters/01-first
      - file: chapters/07-second
      - file: chapters/references
"""


class SampleBook:
    """A checkout with the real configuration, code and data, but the pages in sample/."""

    def __init__(self, root):
        self.root = root
        self.site = root / "_build" / "html"

    def create(self):
        leave_out = shutil.ignore_patterns("__pycache__")
        for folder in ["oddsbook", "helpers", "data"]:
            shutil.copytree(book_root() / folder, self.root / folder, ignore=leave_out)
        shutil.copytree(Path(__file__).with_name("sample"), self.root / "chapters")
        shutil.copy(book_root() / "_config.yml", self.root)
        self.set_repository("")
        (self.root / "_toc.yml").write_text(SAMPLE_TOC)
        (self.root / "notebooks").mkdir()
        (self.root / "notebooks" / "01-first.ipynb").write_text('{"cells": []}')
        return self

    def set_repository(self, url):
        file = self.root / "_config.yml"
        config = yaml.safe_load(file.read_text(encoding="utf-8"))
        file.write_text(yaml.safe_dump(config | {"repository": {"url": url, "branch": "main"}}))

    def command(self, *arguments):
        """The arguments that start oddsbook. Run in the root, they import the copy there."""
        main = "import sys; from oddsbook.cli import main; sys.exit(main())"
        return [sys.executable, "-c", main, *map(str, arguments)]

    def run(self, *arguments, env=None):
        return subprocess.run(
            self.command(*arguments), cwd=self.root, env=env, capture_output=True, text=True
        )

    def run_jupyter_book(self, *options):
        main = "from jupyter_book.cli.main import main; main()"
        command = [sys.executable, "-c", main, "build", ".", *options]
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True)

    def edit(self, file, old, new):
        path = self.root / file
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    def page(self, name):
        from bs4 import BeautifulSoup

        file = self.site / "chapters" / f"{name}.html"
        return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


@pytest.fixture
def new_sample(tmp_path):
    """A sample book that has not been built."""
    return SampleBook(tmp_path / "a book").create()


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A built sample book, for tests that only read it."""
    folder = tmp_path_factory.mktemp("sample")
    book = SampleBook(folder / "a book").create()
    # The user has a kernel called python3 that is not this environment, and a plotting backend.
    kernel = folder / "jupyter" / "kernels" / "python3"
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text(
        '{"argv": ["another-python"], "display_name": "Another", "language": "python"}'
    )
    env = os.environ | {"JUPYTER_PATH": str(folder / "jupyter"), "MPLBACKEND": "agg"}
    book.first_build = book.run("build", env=env)
    assert book.first_build.returncode == 0, book.first_build.stderr
    return book


@pytest.fixture
def built_copy(sample, tmp_path):
    """A built sample book that a test may change."""
    return SampleBook(shutil.copytree(sample.root, tmp_path / "a book"))


@pytest.fixture(scope="session")
def site():
    """The folder of the real site."""
    if built := os.environ.get("ODDSBOOK_SITE"):
        return Path(built).resolve()
    work = work_folder()
    # In a process of its own, because Sphinx keeps global state.
    script = (
        "import sys; from pathlib import Path; from oddsbook.site.build import build_book; "
        "build_book(*map(Path, sys.argv[1:]))"
    )
    built = subprocess.run(
        [sys.executable, "-c", script, book_root(), work], capture_output=True, text=True
    )
    assert built.returncode == 0, built.stderr
    return work / "html"


@pytest.fixture(scope="session")
def site_url(site):
    """The address of the real site, served as `oddsbook serve` serves it."""
    with open_server(site, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield address(server)
        server.shutdown()


def pytest_generate_tests(metafunc):
    """Run a test that takes `page_path` for every page in the table of contents."""
    if "page_path" in metafunc.fixturenames:
        toc = yaml.safe_load((book_root() / "_toc.yml").read_text(encoding="utf-8"))
        paths = [f"{entry['file']}.html" for part in toc["parts"] for entry in part["chapters"]]
        # A browser takes seconds over a page, so the workers share those pages out.
        is_slow = "browser" in metafunc.fixturenames
        pages = [
            pytest.param(path, id=Path(path).stem, marks=[pytest.mark.xdist_group(path)] * is_slow)
            for path in ["index.html", *paths]
        ]
        metafunc.parametrize("page_path", pages)
