"""The ``oddsbook`` command.

Each command imports its module when it runs, so that ``--help`` is quick and a command needs
only its own extra.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from oddsbook.errors import UserError
from oddsbook.extras import require_extra
from oddsbook.teaching.cli import add_commands


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    parser = _parser()
    args = parser.parse_args(argv)
    if "run" not in args:
        parser.print_help()
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that a pipe cannot encode must not crash
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args.run(args)
    except (UserError, OSError) as error:
        print(f"oddsbook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("oddsbook: stopped", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="oddsbook",
        description="Reading the Odds: regression for categorical outcomes in Python.",
    )
    parser.add_argument("--version", action="version", version=metadata.version("oddsbook"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    lab = add("lab", "copy the notebooks to a folder of your own and open JupyterLab")
    lab.add_argument(
        "place",
        nargs="?",
        type=Path,
        metavar="DIR or NOTEBOOK",
        help="where your copies live, or a notebook to open; none is ever overwritten "
        "(default: my-notebooks, or this folder if it holds them)",
    )
    lab.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    lab.add_argument("--no-browser", action="store_true", help="only print JupyterLab's address")
    lab.add_argument("--port", type=_port, help="(default: the first free one from 8888)")
    lab.set_defaults(run=_lab)

    serve = add("serve", "build the website if needed and serve it on this computer")
    serve.add_argument("--port", type=_port, default=8000, help="(default: %(default)s)")
    serve.set_defaults(run=_serve)

    build = add("build", "build the website")
    build.add_argument("--out", type=Path, metavar="DIR", help="folder for the site")
    build.set_defaults(run=_build)

    pdf = add("pdf", "write the whole book as one PDF")
    pdf.add_argument("--out", type=Path, metavar="FILE", help="the PDF to write")
    pdf.set_defaults(run=_pdf)

    notebooks = add("notebooks", "regenerate notebooks/ from chapters/, in a checkout")
    notebooks.add_argument(
        "pages", nargs="*", type=Path, metavar="PAGE", help="files in chapters/ (default: all)"
    )
    notebooks.add_argument(
        "--solutions", type=Path, metavar="DIR", help="also write copies with solutions to DIR"
    )
    notebooks.set_defaults(run=_notebooks)

    slides = add("slides", "write each chapter's lecture slides as one offline HTML file")
    slides.add_argument(
        "decks",
        nargs="*",
        metavar="DECK",
        help="a chapter's number, or the path of your own deck (default: every chapter)",
    )
    task = slides.add_mutually_exclusive_group(required=True)
    task.add_argument("--out", type=Path, metavar="DIR", help="folder for the slides")
    task.add_argument(
        "--names",
        action="store_true",
        help="list the figures, values and cells that a deck can name",
    )
    slides.add_argument("--pdf", action="store_true", help="write PDFs too (needs Chromium)")
    slides.set_defaults(run=_slides)

    add_commands(commands)
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port number from 0 to 65535")
    return int(text)


def _lab(args: argparse.Namespace) -> None:
    from oddsbook.lab import open_lab, prepare_lab

    if not args.copy_only:
        require_extra("lab")
    notebook = prepare_lab(args.place)
    if not args.copy_only:
        open_lab(notebook, args.port, browser=not args.no_browser)


def _serve(args: argparse.Namespace) -> None:
    require_extra("book")
    from oddsbook.site.serve import serve

    serve(args.port)


def _build(args: argparse.Namespace) -> None:
    require_extra("book")
    from oddsbook.site.build import build

    print(f"The front page is {build(args.out) / 'index.html'}")


def _pdf(args: argparse.Namespace) -> None:
    require_extra("book")
    from oddsbook.site.pdf import write_pdf

    write_pdf(args.out)


def _notebooks(args: argparse.Namespace) -> None:
    require_extra("book")
    from oddsbook.notebooks.generate import regenerate

    regenerate(args.pages, args.solutions)


def _slides(args: argparse.Namespace) -> None:
    require_extra("book")
    from oddsbook.slides.command import list_names, write_slides

    print(
        list_names(args.decks) if args.names else write_slides(args.decks, args.out, pdf=args.pdf)
    )
