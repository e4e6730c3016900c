"""Time a clean build of the website, some rebuilds and the PDF, on a copy of the book.

Usage: python benchmarks/build_times.py [--no-pdf]
"""

import argparse
import os
import platform
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["chapters", "notebooks", "assignments", "slides", "data", "helpers", "oddsbook"]
CELL = "```{code-cell} ipython3\n1 + 1\n```"


def timed(book: Path, command: str) -> tuple[float, str]:
    """Run a command of the copy's own oddsbook, and return its seconds and its progress lines."""
    main = "import sys; from oddsbook.cli import main; sys.exit(main())"
    start = time.perf_counter()
    result = subprocess.run(
        [sys.executable, "-c", main, command], cwd=book, capture_output=True, text=True
    )
    if result.returncode:
        sys.exit(result.stderr)
    return time.perf_counter() - start, result.stderr


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-pdf", action="store_true", help="leave out the PDF")
    args = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Task | Seconds |\n|---|---:|")
    with TemporaryDirectory() as folder:
        book = Path(folder)
        for name in FOLDERS:
            shutil.copytree(ROOT / name, book / name)
        for name in ["_config.yml", "_toc.yml"]:
            shutil.copy(ROOT / name, book)

        seconds, progress = timed(book, "build")
        print(f"| Clean build | {seconds:.0f} |", flush=True)
        print(f"| Rebuild with nothing changed | {timed(book, 'build')[0]:.0f} |", flush=True)

        lines = re.findall(r"Ran (\d\S+) \((\d+) s\)", progress)
        chapters = [(int(took), page) for page, took in lines]
        median, slowest = statistics.median_high(chapters), max(chapters)
        for kind, (took, page) in [("median", median), ("slowest", slowest)]:
            print(f"| Running the {kind} chapter ({page}), with its solutions | {took} |")
        for task, (_, page), addition in [
            ("a chapter's prose", slowest, "One more sentence."),
            ("the code of the median chapter", median, CELL),
            ("the code of the slowest chapter", slowest, CELL),
        ]:
            with (book / "chapters" / f"{page}.md").open("a", encoding="utf-8") as file:
                file.write(f"\n{addition}\n")
            print(f"| Rebuild after editing {task} | {timed(book, 'build')[0]:.0f} |", flush=True)
        print(f"| Notebooks, with the site already built | {timed(book, 'notebooks')[0]:.0f} |")

        if not args.no_pdf:
            print(f"| PDF, with the site already built | {timed(book, 'pdf')[0]:.0f} |")


if __name__ == "__main__":
    main()
