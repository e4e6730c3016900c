"""Draw a pool of variants for each question, within the limits of an export."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from helpers.marking import Scheme
from helpers.progress import progress_bar
from oddsbook.errors import UserError
from oddsbook.exporting.stand_alone import StandAlone, stand_alone
from oddsbook.teaching.problem_set import ProblemSet, Question, set_path
from oddsbook.teaching.variant import draw_variant

MOST_VARIANTS = 100
MOST_IN_ALL = 5_000  # questions times variants
MOST_MEGABYTES = 100
MOST_REDRAWS = 50

# Says why a format cannot use a variant with this scheme, if it cannot.
Objection = Callable[[Scheme], str | None]


@dataclass(eq=False)
class Pool:
    """The variants of one question."""

    problem_set: ProblemSet
    question: Question
    variants: list[StandAlone] = field(default_factory=list)

    @property
    def name(self) -> str:
        """Such as ``quiz3 question 2``."""
        return f"{self.problem_set.name} question {self.question.number}"

    @property
    def distinct(self) -> list[StandAlone]:
        """The variants, apart from any that only repeats another with its options reordered."""
        found = {
            (each.task, each.worked, repr(each.scheme), frozenset(each.options)): each
            for each in self.variants
        }
        return list(found.values())


def check_count(sets: list[ProblemSet], variants: int) -> None:
    """Refuse a number of variants that is past a limit."""
    if not 1 <= variants <= MOST_VARIANTS:
        raise UserError(f"--variants is a number from 1 to {MOST_VARIANTS}, not {variants}.")
    questions = sum(len(each.questions) for each in sets)
    if questions * variants > MOST_IN_ALL:
        raise UserError(
            f"{variants} variants of {questions} questions are more than the limit of "
            f"{MOST_IN_ALL:,} in all. {_fewer(MOST_IN_ALL // questions)}"
        )


def draw_pools(
    sets: list[ProblemSet], variants: int, rng: random.Random, objection: Objection | None = None
) -> list[Pool]:
    """Draw so many variants of each question, passing over those that meet an objection."""
    by_set = [[Pool(each, question) for question in each.questions] for each in sets]
    pools = [pool for group in by_set for pool in group]
    with progress_bar(len(sets) * variants, "variants") as bar:
        for wanted in range(1, variants + 1):
            for group in by_set:
                _add_one_each(group, rng, objection)
                bar.update()
            if wanted == 1:
                _check_size(pools, variants)
    return pools


def _add_one_each(group: list[Pool], rng: random.Random, objection: Objection | None) -> None:
    waiting, problem_set = group, group[0].problem_set
    reasons: dict[Pool, Counter[str]] = {pool: Counter() for pool in group}
    for _ in range(MOST_REDRAWS):
        part = replace(problem_set, questions=[pool.question for pool in waiting])
        variant = draw_variant(part, rng.getrandbits(128))
        pairs, waiting = zip(waiting, variant.questions, strict=True), []
        for pool, item in pairs:
            if reason := objection and objection(item.scheme):
                reasons[pool][reason] += 1
                waiting.append(pool)
            else:
                pool.variants.append(stand_alone(problem_set, variant, item, rng))
        if not waiting:
            return
    raise UserError(
        f"None of {MOST_REDRAWS} draws of {waiting[0].name} could be exported. "
        f"{reasons[waiting[0]].most_common(1)[0][0]} {leaving_out(problem_set, waiting)}"
    )


def leaving_out(problem_set: ProblemSet, pools: list[Pool]) -> str:
    """Say how to name a set without some of its questions."""
    unwanted = {pool.question.number for pool in pools}
    kept = [str(q.number) for q in problem_set.questions if q.number not in unwanted]
    if not kept:
        return f"Leave {problem_set.name} out."
    is_bundled = set_path(problem_set.name) == problem_set.path
    spec = f"{problem_set.name if is_bundled else problem_set.path}:{','.join(kept)}"
    quoted = f'"{spec}"' if " " in spec else spec
    return f"For the other questions, name the set as {quoted} and give no --questions."


def _check_size(pools: list[Pool], variants: int) -> None:
    """Judge the whole by the first variant of each question, with its files as base64."""
    firsts = [pool.variants[0] for pool in pools]
    files = sum(len(content) for each in firsts for content in each.files.values())
    megabytes = (files * 4 / 3 + sum(len(each.task + each.worked) for each in firsts)) / 1e6
    if megabytes * variants > MOST_MEGABYTES:
        raise UserError(
            f"{variants} variants would come to about {megabytes * variants:,.0f} MB, and the "
            f"limit is {MOST_MEGABYTES} MB. {_fewer(int(0.9 * MOST_MEGABYTES / megabytes))}"
        )


def _fewer(variants: int) -> str:
    if not variants:
        return "Export fewer questions, or draw less data."
    return f"Export fewer questions, or give --variants {variants}."
