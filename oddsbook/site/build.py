"""``oddsbook build``: run the pages that have changed and write the website."""

import gc
import hashlib
import shutil
import sys
from pathlib import Path

from filelock import FileLock

from oddsbook.errors import UserError
from oddsbook.paths import CODE_ROOT, book_root, is_checkout, work_folder
from oddsbook.running.inputs import file_digests, libraries
from oddsbook.site.publish import check_destination, publish

BUILT_FROM = ".built-from"  # a file in the site, so that an unchanged book is not built again


def build(out: Path | None = None) -> Path:
    """Build the site and return the folder that holds its ``index.html``.

    Without ``out`` that is ``_build/html`` in a checkout, and ``oddsbook-site`` in the current
    folder for an installed package.
    """
    if out is None and not is_checkout():
        out = Path("oddsbook-site")
    work = work_folder()
    if out is None or out.resolve() == (work / "html").resolve():
        return build_book(book_root(), work)
    if out.resolve().is_relative_to((work / "html").resolve()):
        raise UserError(f"{work / 'html'} is replaced by every build. Choose a folder outside it.")
    check_destination(out)
    publish(build_book(book_root(), work), out)
    return out


def build_book(root: Path, work: Path) -> Path:
    """Build the book at ``root`` into ``work/html``, unless that is current. A warning fails."""
    work.mkdir(parents=True, exist_ok=True)
    with FileLock(work / "build.lock"):
        site, sources = work / "html", _sources(root)
        if not (site / BUILT_FROM).is_file() or (site / BUILT_FROM).read_text("utf-8") != sources:
            _rebuild(root, site)
            (site / BUILT_FROM).write_text(sources, "utf-8")
    return site


def _sources(root: Path) -> str:
    """Fingerprint everything that the site is made from."""
    folders = [
        root / name for name in ("chapters", "notebooks", "assignments", "slides", "_static")
    ]
    folders += [CODE_ROOT / name for name in ("data", "helpers", "oddsbook")]
    settings = [file.read_bytes() for file in sorted(root.glob("_*.yml"))]
    return hashlib.sha256(f"{file_digests(folders)}{settings}{libraries()}".encode()).hexdigest()


def _rebuild(root: Path, site: Path) -> None:
    print("Building the book. A page is run only if its code has changed.", file=sys.stderr)
    # The site is made beside the last good one, which a failed build leaves as it was.
    draft = site.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    _run_sphinx(root, draft)
    shutil.rmtree(site, ignore_errors=True)
    draft.rename(site)


def _run_sphinx(root: Path, out: Path) -> None:
    gc.set_threshold(100_000)  # Sphinx makes millions of objects, and keeps nearly all of them
    from jupyter_book.sphinx import build_sphinx
    from sphinx.util.console import color_terminal, nocolor

    if not color_terminal():
        nocolor()
    outcome = build_sphinx(
        root,
        out,
        noconfig=True,
        path_config=root / "_config.yml",
        confoverrides={
            "external_toc_path": (root / "_toc.yml").as_posix(),
            "latex_individualpages": False,
        },
        freshenv=True,
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    if isinstance(outcome, KeyboardInterrupt):
        raise outcome
    if outcome:
        raise UserError("the build failed. Every warning or error above must be mended.")
