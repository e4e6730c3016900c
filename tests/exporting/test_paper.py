"""An exam and its key, read back from the PDFs."""

import random
import re
import shlex
from types import SimpleNamespace

import pytest
from pypdf import PdfReader

from oddsbook.errors import UserError
from oddsbook.exporting.command import export_sets
from oddsbook.exporting.exam_pages import exam_versions
from oddsbook.exporting.pools import draw_pools
from oddsbook.teaching.selection import choose_sets
from tests.exporting.exported import AWKWARD

MM = 72 / 25.4


def pages_by_code(path, label):
    versions = {}
    for page in PdfReader(path).pages:
        text = " ".join(page.extract_text().split())
        (code,) = re.findall(rf"{label} (\w+-\d+) ?Page \d+ of \d+", text)
        versions.setdefault(code, []).append(text)
    return versions


@pytest.fixture(scope="module")
def exam(chromium, tmp_path_factory):
    """It is printed by following the remedy for a question that needs a computer."""
    out = tmp_path_factory.mktemp("paper") / "new folder" / "midterm.pdf"
    with pytest.raises(UserError, match="awkward question 7") as refusal:
        export_sets(choose_sets([str(AWKWARD)]), "paper", out)
    assert not out.parent.exists()
    (spec,) = shlex.split(re.search("name the set as (.*) and give", str(refusal.value))[1])
    title = "Midterm <i>&</i>"
    report = export_sets(choose_sets([spec]), "paper", out, 4, title, rng=random.Random(0))
    return SimpleNamespace(
        path=out,
        report=report,
        papers=pages_by_code(out, "Version"),
        keys=pages_by_code(out.with_name("midterm-key.pdf"), "KEY to version"),
    )


def test_every_page_has_its_code_and_number_and_a_version_fills_whole_sheets(exam):
    assert len(exam.papers) == 4 and list(exam.papers) == list(exam.keys)
    for code, pages in exam.papers.items():
        assert len(pages) % 2 == 0
        for number, page in enumerate(pages, start=1):
            assert f"Page {number} of {len(pages)}" in page
        assert re.match(rf"Midterm <i>&</i> Version {code} Name Student id", pages[0])
        assert "6 questions, for 10.5 points" in pages[0]
    assert f"versions {min(exam.papers)} to {max(exam.papers)}" in exam.report
    assert "awkward question 3: The options keep their order" in exam.report


def test_a_version_with_an_odd_number_of_pages_gets_one_for_working(chromium, tmp_path):
    export_sets(choose_sets([f"{AWKWARD}:3"]), "paper", tmp_path / "short.pdf")
    papers = pages_by_code(tmp_path / "short.pdf", "Version")
    assert [["for working" in page for page in pages] for pages in papers.values()] == [
        [False, True]
    ] * 2


def test_no_question_is_split(exam):
    ends = {"1. Tickets": "Answer", "2. A rising": "Letter", "5. Give or take": "Upper limit"}
    for pages in exam.papers.values():
        for start, end in ends.items():
            (page,) = [page for page in pages if start in page]
            assert end in page.partition(start)[2]


def test_the_key_follows_each_versions_numbers_and_shuffle(exam):
    letters = set()
    for code, pages in exam.papers.items():
        paper, key = " ".join(pages), " ".join(exam.keys[code])
        wins = int(re.search(r"1000 (\d+)", paper)[1])
        odds = wins / (1000 - wins)
        answer, low, high = map(
            float, re.search(r"Accept 1 2 (\S+) (\S+) to ([\d.]+)", key).groups()
        )
        assert answer == pytest.approx(odds, abs=5e-4)
        assert (low, high) == pytest.approx((0.99 * odds, 1.01 * odds), abs=1e-3)
        assert f"{1000 - wins} That counts <i>losers</i>" in key
        assert f"5 3 {wins - 31} to {wins + 31} lower" in key
        rises, falls = (re.search(rf"(\w)\. It {verb}", paper)[1] for verb in ("rises", "falls"))
        assert f" 2 1 {rises} 3 1 c " in key and f"{falls} Nothing falls" in key
        assert "Dividing winners" in key and "Keeps <u>both</u> outcomes" in key
        assert "hidden working" not in key
        letters.add(rises)
    assert len(letters) > 1


def test_the_students_file_holds_no_answer(exam):
    reader = PdfReader(exam.path)
    objects = [str(reader.get_object(number)) for number in range(1, reader.trailer["/Size"])]
    assert any("A line that rises" in each for each in objects)  # so hidden text is searched too
    for code, pages in exam.papers.items():
        key = " ".join(exam.keys[code])
        numbers = re.findall(r"Answer: (\d+\.\d{3,})", key)
        assert numbers
        assert not [number for number in numbers if number in " ".join(pages)]
    everything = " ".join(objects + [page for pages in exam.papers.values() for page in pages])
    for secret in ("Dividing", "losers", "Nothing falls", "quotient", "successes", "Divide by"):
        assert secret not in everything


def test_the_text_fits_both_a4_and_letter(exam):
    for page in PdfReader(exam.path).pages:
        places = []

        def note(text, matrix, text_matrix, *_, places=places):
            if text.strip():
                places.append(text_matrix[5] * matrix[3] + matrix[5])

        page.extract_text(visitor_text=note)
        height = float(page.mediabox.height)
        assert height == pytest.approx(297 * MM, abs=1)
        # Letter is 279.4 mm long, and a printer leaves 5 mm at each end.
        assert height - max(places) > (8.8 + 5) * MM and height - min(places) < (279.4 - 5) * MM


def test_two_runs_share_no_code():
    pools = draw_pools(choose_sets([f"{AWKWARD}:3"]), 3, random.Random(0))
    codes = [code for _ in range(4) for code in exam_versions(pools, random.SystemRandom())]
    assert len(set(codes)) == 12


def test_what_cannot_be_printed_is_named_and_nothing_is_written(chromium, tmp_path):
    text = AWKWARD.read_text("utf-8")
    text = text.replace("Say what odds are.", "Say what $\\nonsense$ is.")
    text = text.replace("Which of these could be odds?", "A line.\n\n" * 90)
    text = text.replace("What are the odds of winning?", f"```\n{'wide ' * 40}\n```")
    (tmp_path / "bad.md").write_text(text, encoding="utf-8")
    with pytest.raises(UserError) as refusal:
        export_sets(choose_sets([f"{tmp_path / 'bad.md'}:1,3,6"]), "paper", tmp_path / "a.pdf", 1)
    for fault in ("1 is too wide", "3 is too long", "6 has maths that cannot be typeset"):
        assert f"bad question {fault}" in str(refusal.value)
    assert [path.name for path in tmp_path.iterdir()] == ["bad.md"]
