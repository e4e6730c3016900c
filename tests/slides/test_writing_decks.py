"""What an instructor writes in a deck, what comes of it, and what is refused."""

import io
import re

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from oddsbook.cli import main
from oddsbook.errors import UserError
from oddsbook.slides import command
from oddsbook.slides.chapter import ChapterResults
from oddsbook.slides.deck import read_deck


def directive(opening, *lines):
    return "\n".join([f"```{opening}", *lines, "```", ""])


def slide_of(file):
    return BeautifulSoup(
        re.search("(?s)<main.*</main>", file.read_text("utf-8"))[0], "html.parser"
    )("section")[-1]


def cells_of(file):
    return [[cell.text for cell in row("td") + row("th")] for row in slide_of(file)("tr")]


def test_values_are_the_chapters_and_stay_text(write):
    text = '{eval}`f"{p:.2f}" # First`, {eval}`f"{p:.2f}" # Second`, {eval}`label` <u>x</u>'
    slide = slide_of(write(f'## Of {{eval}}`f"{{p:.0%}}"`\n\n{text} <!-- private -->'))
    assert slide.h2.text == "Of 25%"
    assert slide.p.text == "0.25, 0.75, <b>*a* & $b$</b> <u>x</u>"


def test_values_in_maths_are_written_as_tex(write):
    maths = '${eval}`f"{p:.0%}"` < {eval}`f"{-12345:,}"` + {calc}`f"{odds(0.8):.1f}"`$'
    assert slide_of(write(f"## A\n\n{maths}")).p.text == r"\(25\% < −12{,}345 + 4.0\)"


def test_a_figure_brings_its_picture_and_alt_text(write, sample_runs):
    image = slide_of(write("## A\n\n" + directive("{figure} fig-line"))).img
    assert image["alt"] == 'A line that rises from "left" to right.'
    stored = sample_runs.run("04-sample").figure("fig-line").picture.data["image/png"]
    assert image["src"] == f"data:image/png;base64,{stored.strip()}"


def test_a_picture_of_your_own_is_embedded(write, tmp_path):
    Image.new("RGB", (4, 4)).save(picture := io.BytesIO(), "png")
    (tmp_path / "my map.png").write_bytes(picture.getvalue())
    image = slide_of(write("## A\n\n![A map](<my map.png>)")).select_one(".picture img")
    assert image["alt"] == "A map" and image["src"].startswith("data:image/png;base64,iVBOR")
    with pytest.raises(UserError, match="say what the picture shows"):
        write("## A\n\n![](<my map.png>)")


def test_a_table_keeps_the_rows_and_columns_asked_for(write):
    chosen = directive("{output} terms", ":rows: [dose, 0]", ":columns: [term, estimate]")
    assert cells_of(write(f"## A\n\n{chosen}")) == [
        ["term", "estimate"],
        ["dose", "1.5"],
        ["age", "−0.5"],
    ]


def test_an_index_is_left_out_only_if_it_counts_the_rows_or_on_request(write):
    def first_row(*lines):
        return cells_of(write("## A\n\n" + directive(*lines)))[1]

    assert first_row("{output} cuts") == ["25", "0.6"]
    assert first_row("{output} cuts", ":index: false") == ["0.6"]
    assert first_row("{output} terms", ":index: true")[:2] == ["0", "age"]


def test_a_row_keeps_the_label_that_pandas_gives_only_to_the_row_above(write):
    assert cells_of(write("## A\n\n" + directive("{output} pd.crosstab", ":rows: [m]"))) == [
        ["arm", "sex", "died: 0", "died: 1"],
        ["a", "m", "0", "1"],
        ["b", "m", "0", "1"],
    ]


def test_code_and_printed_text_can_be_cut_to_some_lines(write):
    both = directive("{code} print(", ":lines: 2") + directive("{output} print(", ":lines: 2-3")
    shown = [each.text.strip() for each in slide_of(write(f"## A\n\n{both}"))("pre")]
    assert shown == ["import pandas as pd", "two <i>\nthree"]


def test_notes_have_the_running_time_and_are_not_on_the_slide(write):
    slide = slide_of(write(f"{directive('{notes} 2')}\n## A\n\n{directive('{notes} 1.5', 'Say.')}"))
    assert slide["data-timing"] == "90"
    assert slide.aside.text.split("\n", 2)[1] == "1.5 min, until minute 3.5"
    assert "Say." in slide.aside.text and "Say." not in slide.select_one(".sheet").text


def test_a_deck_saved_by_notepad_is_the_same_deck(tmp_path):
    text = (
        f"# Café\n\n## A\n\n{directive('{output} terms', ':rows: [age]')}{directive('{notes} 2')}"
    )
    (path := tmp_path / "04-a.md").write_bytes(text.encode())
    clean = read_deck(path)
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_deck(path) == clean


def test_every_name_that_is_listed_can_be_used(write, sample_runs):
    listing = ChapterResults(sample_runs.run("04-sample")).listing()
    values = re.findall(r"(\{eval\}`.+`)  is  (.+)", listing)
    named = re.findall(r"^  (\{(?:figure|output)\} .+)", listing, re.MULTILINE)
    assert (len(values), len(named)) == (5, 5)
    slide = slide_of(write("\n\n".join(["## A", *dict(values), *map(directive, named)])))
    assert [p.text for p in slide.select(".text > p")] == [text for _, text in values]
    assert len(slide.select("img, table, pre")) == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{eval}`f"{p:.2f}"`', r"several values(?s:.*)# First  \(is 0.25\)"),
        ('{eval}`f"{p:.1%}"`', r'no \{eval\} .* Do you mean `f"\{p:.0%\}"`.* 4 --names'),
        ('{eval}`f"{6 * 7}"`', "outside its exercises"),
        ('{calc}`f"{p}"`', "name 'p' is not defined"),
        ("{numref}`fig-line`", "no role {numref}"),
        ("{cite:t}`nobody1900`", "unknown citation"),
        ("![A map](https://example.org/map.png)", "not a picture beside the deck"),
        (directive("{figure} fig-lime"), "Do you mean `fig-line`"),
        (directive("{figure} fig-line", "A caption"), "holds no text"),
        (directive("{output} pd."), "in the cells at lines 27, 35, 40"),
        (directive("{output} plt.show()"), "Name it with {figure}"),
        (directive("{output} terms", ":rows: [sex]"), "'sex' is not among"),
        (directive("{output} terms", ":rows: [no]"), "in quotes"),
        (directive("{output} terms", ":row: [age]"), "no option :row:"),
        (directive("{output} print(", ":rows: [0]"), "printed text takes :lines:"),
        (directive("{output} print(", ":lines: 2-9"), "there are 3 lines"),
        (directive("{interactive} dice"), "no interactive figure 'dice'"),
        (directive("{code-cell}", "1"), "no {code-cell}"),
        (directive("{notes} soon"), "number of minutes"),
        (directive("{answer} b"), "starts on the next line"),
        ("{eval}`label and more", "a backtick on each side"),
        ("![A map](my map.png)", "angle brackets"),
        (r"$\frac{1}{2$", "has no partner"),
        ("Words\n---", "line of dashes"),
        ("---", "line of dashes"),
        ("[^1]: Source", "no footnotes"),
        ("[^1]: A longer source", "no footnotes"),
        ("| a | b |\n|---|---|\n| `x|y` | 1 |", "more cells than"),
    ],
)
def test_a_fault_is_named_with_its_line(write, text, message):
    with pytest.raises(UserError, match=rf"04-mine.md(:|, line )5: .*{message}"):
        write(f"## A\n\n{text}")


def test_notes_left_open_do_not_swallow_the_next_slide(write):
    with pytest.raises(UserError, match=r":8: this is inside the \{notes\} of line 5"):
        write("## A\n\n```{notes} 2\nSay.\n\n## B\n")


@pytest.mark.parametrize("outer", ["{step}", "{notes} 2"])
def test_a_directive_within_another_needs_a_longer_fence(write, outer):
    inner = directive("{answer}", "Yes.")
    with pytest.raises(UserError, match=r":6: \{answer\} is never closed.* with four"):
        write(f"## A\n\n```{outer}\n{inner}```\n\n## B")
    assert (
        slide_of(write(f"## A\n\n````{outer}\n{inner}````")).select_one(".answer").p.text == "Yes."
    )


def test_a_per_cent_sign_that_starts_a_line_loses_no_words(write):
    with pytest.raises(UserError, match=":6: % starts a comment"):
        write("## A\n\nOf them, 40\n% are students.")
    assert (
        slide_of(write("## A\n\nOf them, 40%.\n\n% private")).select_one(".text").text
        == "Of them, 40%.\n"
    )


def test_prices_are_not_maths_and_a_bar_in_maths_ends_no_cell(write):
    table = "| What | Value |\n|---|---|\n| $P(y|x)$ | $5 and $10 |\n| `a\\|b` | $7 |"
    assert cells_of(write(f"## A\n\n{table}"))[1:] == [
        [r"\(P(y\vert{}x)\)", "$5 and $10"],
        ["a|b", "$7"],
    ]


class TestTheCommand:
    @pytest.fixture(autouse=True)
    def in_a_folder_with_two_decks(self, sample_runs, monkeypatch, tmp_path):
        monkeypatch.setattr(command, "RunCache", lambda *_: sample_runs)
        monkeypatch.chdir(tmp_path)
        for name in ("04-a.md", "04-b.md"):
            (tmp_path / name).write_text("# Old")

    def test_a_deck_is_written_again_and_the_others_stay(self, tmp_path):
        assert main(["slides", "04-a.md", "04-b.md", "--out", "out"]) == 0
        for name in ("04-a", "04-b"):
            (tmp_path / f"{name}.md").write_text("# New")
            assert main(["slides", f"{name}.md", "--out", "out"]) == 0
        assert [slide_of(file).h1.text for file in tmp_path.glob("out/*.html")] == ["New", "New"]

    def test_a_file_of_your_own_is_not_overwritten(self, tmp_path, capsys):
        (tmp_path / "04-b.html").write_text("mine")
        assert main(["slides", "04-a.md", "04-b.md", "--out", "."]) == 1
        assert "would overwrite 04-b.html" in capsys.readouterr().err
        assert [file.read_text() for file in tmp_path.glob("*.html")] == ["mine"]

    @pytest.mark.parametrize(
        ("name", "text", "message"),
        [
            ("99", None, "no deck '99'"),
            ("mine.md", "# A", "as in 04-mine.md"),
            ("30-c.md", "# A", "chapter 30, and the book has none"),
            ("04-A.MD", "# A", "would both be"),
            ("04-c.md", "Words", "starts with its title"),
            ("04-c.md", "# A\n" + "## B\n" * 200, "to 200 slides, not 201"),
            ("04-c.md", "# A\n\n{eval}`x`", "no {eval} `x`"),
        ],
        ids=range(7),
    )
    def test_one_bad_deck_leaves_nothing_written(self, name, text, message, tmp_path, capsys):
        if text:
            (tmp_path / name).write_text(text)
        assert main(["slides", "04-a.md", name, "--out", "out"]) == 1
        assert message in capsys.readouterr().err
        assert not (tmp_path / "out").exists()
