"""The arguments of `oddsbook assign`, `drop`, `correct` and `credit`.

Each command imports its module when it runs, so that `oddsbook --help` stays quick.
"""

from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path

_LIST = "such as 4, or 1,3-5"


def add_commands(subparsers: "_SubParsersAction[ArgumentParser]") -> None:
    """Add the commands that hand a set out, and amend it, to the program's parser."""

    def add(name: str, about: str) -> ArgumentParser:
        return subparsers.add_parser(name, help=about, description=about)

    assign = add("assign", "write one notebook that gives each student their own numbers")
    add_set(assign)
    assign.add_argument(
        "--roster", type=Path, required=True, metavar="FILE", help="the class, as a CSV file"
    )
    assign.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where class.ipynb and key/ go"
    )
    assign.add_argument("--id-column", metavar="NAME", help="the roster's column of student ids")
    assign.set_defaults(run=_assign)

    drop = add("drop", "leave students out of an assignment, keeping their work")
    _add_folder(drop)
    drop.add_argument("ids", nargs="+", metavar="ID", help="any id that the roster gives them")
    drop.add_argument("--undo", action="store_true", help="take them back")
    drop.set_defaults(run=_drop)

    correct = add("correct", "mend the key of an assignment that has been handed out")
    _add_folder(correct)
    correct.add_argument("set", metavar="SET", help="the set, with its solutions put right")
    correct.add_argument(
        "--questions",
        required=True,
        metavar="LIST",
        help=f"to mend, as students have them numbered, {_LIST}",
    )
    correct.add_argument(
        "--accept-both", action="store_true", help="let the old key's numbers keep their points"
    )
    correct.set_defaults(run=_correct)

    credit = add("credit", "give a question's points to everyone who hands in the set")
    _add_folder(credit)
    credit.add_argument("questions", metavar="LIST", help=f"the questions, {_LIST}")
    credit.add_argument("--undo", action="store_true", help="mark them as usual again")
    credit.set_defaults(run=_credit)


def add_set(parser: ArgumentParser) -> None:
    """Add the arguments that choose sets and their questions, for `selection.choose_sets`."""
    parser.add_argument(
        "sets",
        nargs="+",
        metavar="SET",
        help="ps1 to ps10, quiz1 to quiz21, or the path of your own set; "
        "for only some of its questions, add them after a colon, as in ps2:1,3-5",
    )
    parser.add_argument("--questions", metavar="LIST", help=f"of a single set, {_LIST}")
    parser.add_argument("--title", metavar="TEXT", help='the heading, such as "Midterm exam"')


def _add_folder(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder that assign wrote")


def _assign(args: Namespace) -> None:
    from oddsbook.teaching.assign import assign

    print(assign(args.sets, args.roster, args.out, args.questions, args.id_column, args.title))


def _drop(args: Namespace) -> None:
    from oddsbook.teaching.amend import drop

    print(drop(args.folder, args.ids, args.undo))


def _correct(args: Namespace) -> None:
    from oddsbook.teaching.amend import correct

    print(correct(args.folder, args.set, args.questions, args.accept_both))


def _credit(args: Namespace) -> None:
    from oddsbook.teaching.amend import credit

    print(credit(args.folder, args.questions, args.undo))
