"""All that one notebook sets: a set alone, or several as its parts, numbered straight through.

Each set is drawn and solved by itself, under the names that `excerpts` chose for it.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from helpers.marking import Scheme
from oddsbook.errors import UserError
from oddsbook.teaching.given import Dealt, given_for, joined_given
from oddsbook.teaching.key import Excerpt
from oddsbook.teaching.problem_set import Cell, ProblemSet, Question
from oddsbook.teaching.renaming import CODE_SPAN, renamed
from oddsbook.teaching.variant import Solved, Variant, draw_variant, solve_given, unsolved

_LONGEST_TITLE = 200


@dataclass(frozen=True)
class Edition:
    """One student's handout: a variant of each set, and one cell that defines all their values."""

    handout: "Handout"
    given: str
    parts: list[Variant]

    @property
    def questions(self) -> list[Solved]:
        """Every part's questions, in order."""
        return [item for part in self.parts for item in part.questions]

    @property
    def dealt(self) -> Dealt:
        """The part that the key keeps, from which the student's notebook can be written."""
        return Dealt(self.given, [text for part in self.parts for text in part.texts])


@dataclass(frozen=True)
class Handout:
    """`chosen` are the sets as their files have them, and `sets` as students meet them."""

    title: str
    excerpts: list[Excerpt]
    chosen: list[ProblemSet]

    @property
    def is_combined(self) -> bool:
        """Whether it has several sets."""
        return len(self.chosen) > 1

    @property
    def needs_computer(self) -> bool:
        """Whether any question does."""
        return any(question.needs_computer for each in self.chosen for question in each.questions)

    @property
    def needs_calculator(self) -> bool:
        """Whether any question is meant for one."""
        return not all(q.needs_computer for each in self.chosen for q in each.questions)

    @cached_property
    def origins(self) -> dict[int, tuple[int, Question]]:
        """For each question's number here, the place of its set and the question as that has it."""
        pairs = [(place, q) for place, each in enumerate(self.chosen) for q in each.questions]
        if self.is_combined:
            return dict(enumerate(pairs, start=1))
        return {question.number: (place, question) for place, question in pairs}

    @cached_property
    def sets(self) -> list[ProblemSet]:
        """The sets, with their questions' numbers and their variables' names as they are here."""
        sets = []
        for place, (each, excerpt) in enumerate(zip(self.chosen, self.excerpts, strict=True)):
            own = [replace(q, number=n) for n, (at, q) in self.origins.items() if at == place]
            opening = each.opening
            if not self.shows_opening(each):
                opening = replace(opening, shown=[cell for cell in opening.shown if cell.is_code])
            numbered = replace(each, opening=opening, questions=own)
            sets.append(renamed(numbered, excerpt.names, excerpt.columns))
        return sets

    def shows_opening(self, problem_set: ProblemSet) -> bool:
        """Say whether students see a set's opening, which a calculator question does without."""
        return not self.is_combined or any(q.needs_computer for q in problem_set.questions)

    @cached_property
    def personal_places(self) -> list[tuple[int, int]]:
        """Each personal passage's question, or 0 in any opening, and its place there from 1."""
        numbers = [number for each in self.sets for number, _ in each.personal_cells.values()]
        return [(number, numbers[: at + 1].count(number)) for at, number in enumerate(numbers)]

    def for_students(self, given: str) -> str:
        """Keep the drawn values that students compute with. The others may hint at an answer."""
        if not self.is_combined and not self.needs_calculator:
            return given
        return given_for(given, self._code_for_students)

    @cached_property
    def _code_for_students(self) -> str:
        parts = [each.opening for each in self.sets if self.shows_opening(each)]
        cells = [cell for part in parts for cell in part.shown]
        for each in self.sets:
            if needing := [q.part for q in each.questions if q.needs_computer]:
                cells += each.opening.solution
                cells += [cell for part in needing for cell in part.shown + part.solution]
        code = [cell.text for cell in cells if cell.is_code and not cell.is_exhibit]
        prose = [cell.text for cell in cells if not cell.is_code]
        return "\n".join(code + [m["code"] for text in prose for m in CODE_SPAN.finditer(text)])

    def draw(self, seed: int) -> Edition:
        """Draw a student's values. The same seed gives the same edition."""
        parts = [draw_variant(each, seed + place) for place, each in enumerate(self.sets)]
        return Edition(self, joined_given([part.given for part in parts]), parts)

    def solve(self, given: str) -> Edition:
        """Solve every set on values that have been handed out."""
        return Edition(self, given, [solve_given(each, given) for each in self.sets])

    def unsolved(self, given: str, personal: list[Cell], schemes: dict[int, Scheme]) -> Edition:
        """Give an edition with no solutions, and these cells in place of the personal passages."""
        parts, start = [], 0
        for each in self.sets:
            end = start + len(each.personal_cells)
            parts.append(unsolved(each, given, personal[start:end], schemes))
            start = end
        return Edition(self, given, parts)

    def mended_by(self, mended: ProblemSet, numbers: list[int]) -> "Handout":
        """Take the solutions and marking of some questions from another text of their set."""
        place, *others = {self.origins[number][0] for number in numbers}
        if others:
            raise UserError(
                "Those questions come from different sets. Correct one set's questions at a "
                f"time, with that set's file. {self.contents()[0]}"
            )
        own = [self.origins[number][1].number for number in numbers]
        try:
            changed = replace(self.chosen[place].mended_by(mended, own), path=mended.path)
        except UserError as error:
            raise UserError(" ".join([str(error), *self.contents()])) from None
        return replace(self, chosen=[*self.chosen[:place], changed, *self.chosen[place + 1 :]])

    def contents(self) -> list[str]:
        """Say where each question comes from, unless they all have their own set's numbers."""
        if not self.is_combined:
            return []
        clauses = []
        for each, excerpt in zip(self.sets, self.excerpts, strict=True):
            first, last = each.questions[0].number, each.questions[-1].number
            here = f"{first} is" if first == last else f"{first}-{last} are"
            clauses.append(f"{here} {excerpt.spec}")
        return [f"Of the questions here, {'; '.join(clauses)}."]


def title_of(sets: list[ProblemSet], wanted: str | None) -> str:
    """Check the title that was asked for, or else make one."""
    if wanted is None:
        *names, last = (each.name for each in sets)
        return f"Questions from {', '.join(names)} and {last}" if names else sets[0].opening.title
    title = re.sub(r"\s+", " ", wanted).strip()
    if not 0 < len(title) <= _LONGEST_TITLE:
        raise UserError(f"--title takes from 1 to {_LONGEST_TITLE} characters, not {len(title):,}.")
    return title
