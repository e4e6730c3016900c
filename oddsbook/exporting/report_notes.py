"""What an export tells the instructor about particular questions."""

from collections import defaultdict
from itertools import groupby

from oddsbook.exporting.pools import Pool


class ExportNotes:
    """Gathers remarks, so that each is printed once with all the questions that it concerns."""

    def __init__(self) -> None:
        self._about: dict[str, list[Pool]] = defaultdict(list)

    def add(self, pool: Pool | None, remark: str) -> None:
        """Note something about a question, or about the whole export."""
        pools = self._about[remark]
        if pool and pool not in pools:
            pools.append(pool)

    def lines(self) -> list[str]:
        """Give a line for each remark."""
        return [
            f"- {question_names(pools)}: {remark}" if pools else f"- {remark}"
            for remark, pools in self._about.items()
        ]


def question_names(pools: list[Pool]) -> str:
    """Name questions, as in ``ps8 questions 1, 2; ps9 question 6``."""
    names = []
    for name, group in groupby(pools, key=lambda pool: pool.problem_set.name):
        numbers = [str(pool.question.number) for pool in group]
        names.append(f"{name} question{'s' if numbers[1:] else ''} {', '.join(numbers)}")
    return "; ".join(names)


def counted(number: float, thing: str) -> str:
    """Write a number of things, as in ``1 point`` and ``2.5 points``."""
    return f"{number:g} {thing}{'' if number == 1 else 's'}"
