"""The arguments of `oddsbook grade`, `term` and `export`.

Each command imports its module when it runs, so that `oddsbook --help` stays quick.
"""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path

from oddsbook.exporting.formats import FORMATS
from oddsbook.teaching import handout_cli


def add_commands(subparsers: "_SubParsersAction[ArgumentParser]") -> None:
    """Add the instructor's commands to the program's parser."""
    handout_cli.add_commands(subparsers)

    about = "mark the notebooks handed in, without running them"
    grade = subparsers.add_parser("grade", help=about, description=about)
    grade.add_argument("folder", type=Path, metavar="DIR", help="the folder that assign wrote")
    grade.add_argument(
        "submissions",
        type=Path,
        nargs="*",
        metavar="SUBMISSIONS",
        help="zips from a learning platform, folders, notebooks or markers' sheets; "
        "those of earlier runs are remembered",
    )
    grade.add_argument(
        "--site", metavar="URL", help="where you host the book, for the links in the feedback"
    )
    grade.add_argument(
        "--column", metavar="NAME", help="what the platform's gradebook calls this assignment"
    )
    grade.add_argument(
        "--markers", metavar="NAMES", help="share the written answers out, as in ann,bo"
    )
    grade.set_defaults(run=_grade)

    about = "write one gradebook for several graded assignments"
    term = subparsers.add_parser("term", help=about, description=about)
    term.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="their folders")
    term.add_argument("--out", type=Path, required=True, metavar="FILE", help="such as term.csv")
    term.set_defaults(run=_term)

    about = "write questions for nbgrader, Moodle or Canvas, or as an exam on paper"
    export = subparsers.add_parser("export", help=about, description=about)
    handout_cli.add_set(export)
    export.add_argument(
        "--format", choices=FORMATS, default="nbgrader", help="(default: %(default)s)"
    )
    usual = (f"{form.variants} for {name}" for name, form in FORMATS.items() if form.variants > 1)
    export.add_argument(
        "--variants",
        type=int,
        metavar="N",
        help=f"of each question, or versions of an exam (default: {', '.join(usual)})",
    )
    export.add_argument(
        "--instructions", default="", metavar="TEXT", help="to print at the top of an exam"
    )
    endings = ", ".join(f"{form.ending} for {name}" for name, form in FORMATS.items())
    export.add_argument("--out", type=Path, required=True, metavar="FILE", help=endings)
    export.add_argument("--force", action="store_true", help="replace the file, and an exam's key")
    export.set_defaults(run=_export)


def _grade(args: Namespace) -> None:
    from oddsbook.teaching.grade import grade

    print(grade(args.folder, args.submissions, args.site, args.column, args.markers))


def _term(args: Namespace) -> None:
    from oddsbook.teaching.term import term

    print(term(args.folders, args.out))


def _export(args: Namespace) -> None:
    from oddsbook.exporting.command import export_sets
    from oddsbook.teaching.selection import choose_sets

    sets = choose_sets(args.sets, args.questions)
    options = {name: vars(args)[name] for name in ("variants", "title", "force", "instructions")}
    print(export_sets(sets, args.format, args.out, **options))
