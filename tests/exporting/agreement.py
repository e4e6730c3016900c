"""Hold a question that has been read back against the book's own marking."""

import re

from helpers.marking import mark
from tests.exporting.bank_readers import canvas_accepts, moodle_marks, words


def roundings(value, fewest=1):
    return [value, *(float(f"{value:.{digits}g}") for digits in range(fewest, 8))]


def trials(value, bands):
    """A value as people round it, and numbers just inside and outside each of its bands."""
    steps = (-1.001, -0.999, -0.5, 0, 0.5, 0.999, 1.001)
    edges = [c + step * r for c, r in bands if r > 1e-7 * max(1, abs(c)) for step in steps]
    decimals = [round(value, places) for places in range(6)]
    return [*roundings(value), *decimals, *edges, *(centre for centre, _ in bands)]


def number_trials(scheme):
    wrong = [number for m in scheme.mistakes for number in trials(m.value, m.bands)]
    return [*trials(scheme.value, scheme.accepted), *wrong, 1.03 * scheme.value, 0, 987.6]


def bare(text):
    """The letters and digits of a message, which its markup does not change."""
    return re.sub(r"[^a-z0-9]", "", text.lower())


def says(markup, message):
    return bare(words(markup)) == bare(message)


def check_moodle_number(question, scheme):
    for number in number_trials(scheme):
        ours = mark(scheme, number)
        share, (feedback,) = moodle_marks(question, number)
        assert share == (ours.status == "right"), number
        if ours.mistake:
            # Two mistakes may be equally near, and then either may be named.
            named = next(m for m in scheme.mistakes if m.name == ours.mistake)
            distance = abs(named.value - number)
            tied = [m for m in scheme.mistakes if abs(abs(m.value - number) - distance) < 1e-13]
            assert any(says(feedback, f"Not quite. {m.message}") for m in tied), number
        elif "coarsely" in ours.message:
            assert says(feedback, ours.message), number


def check_canvas_number(question, scheme):
    for number in number_trials(scheme):
        ours = mark(scheme, number)
        for rounds in (True, False):
            accepted = canvas_accepts(question, number, rounds=rounds)
            if ours.status == "right":
                assert accepted, number
            elif ours.mistake:
                assert not accepted, number
            elif accepted:  # which only the rounding to four decimals may excuse
                assert min(abs(number - c) - r for c, r in scheme.accepted) <= 1.0001e-4, number


def check_moodle_interval(question, scheme):
    for low, high in scheme.accepted:
        pairs = [(x, high[0].centre) for x in trials(low[0].centre, low)]
        pairs += [(low[0].centre, x) for x in trials(high[0].centre, high)]
        for pair in pairs:
            share, _ = moodle_marks(question, *pair)
            if scheme.accepts(pair):
                assert share == 1, pair
            elif len(scheme.accepted) == 1:
                assert share == 0.5, pair
    for mistake in scheme.mistakes:
        share, feedback = moodle_marks(question, *mistake.value)
        assert share < 1 and any("Not quite" in said for said in feedback), mistake.name


def check_canvas_interval(question, scheme):
    (limit,) = re.findall("Enter only the (lower|upper) limit", words(question.task))
    side = limit == "upper"
    for rounds in (True, False):
        for method in scheme.accepted:
            for number in roundings(method[side][0].centre, fewest=4):
                assert canvas_accepts(question, number, rounds=rounds), number
        for mistake in scheme.mistakes:
            for number in roundings(mistake.value[side], fewest=3):
                assert not canvas_accepts(question, number, rounds=rounds), mistake.name


def check_choice(question, scheme, source):
    """`source` is the task's Markdown, which says what each letter stood for."""
    listed = dict(re.findall(r"(?m)^- \*\*(\w)\.\*\* (.*(?:\n  .*)*)", source))
    assert len(question.options) == len(listed) == len(scheme.wrong) + 1
    for letter, text in listed.items():
        # The signs count, since two options may differ in nothing else.
        (share, feedback), *twins = [
            (share, feedback)
            for markup, share, feedback in question.options
            if _signed(words(markup)) in (_signed(text), _signed(f"{letter}. {text}"))
        ]
        assert not twins and share == (letter == scheme.right)
        assert share or bare(words(feedback)).endswith(bare(scheme.wrong[letter]))


def _signed(text):
    return re.sub(r"[\s$*`\\()]", "", text).replace("−", "-")
