"""What a deck can name in its chapter's run: values, figures and cells, outside the exercises."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from oddsbook.errors import UserError
from oddsbook.running.blocks import Block
from oddsbook.running.execution import PageFigure, PageRun, steps_of


@dataclass(frozen=True)
class _Value:
    expression: str
    section: str
    text: str


class ChapterResults:
    """A chapter's stored results. Each look-up gives exactly one, or says why it cannot."""

    def __init__(self, run: PageRun) -> None:
        if run.faults:
            raise UserError("\n".join(run.faults))
        self.run, self._page = run, run.page
        self._name = f"chapter {run.page.chapter}"
        self._values = [
            _Value(step.code, self._section(step.line), run.value(step.line, step.code))
            for step in steps_of(run.page)
            if step.kind == "value" and self._is_taught(step.line)
        ]
        self._cells = [
            block
            for block in run.page.blocks
            if block.kind == "code-cell"
            and "remove-cell" not in block.tags
            and self._is_taught(block.line)
        ]

    def value(self, name: str) -> str:
        """Give the text of an ``{eval}``, named as ``EXPRESSION`` or ``EXPRESSION # Section``."""
        found = [v for v in self._values if name in (v.expression, _with_section(v))]
        if not found:
            names = self._value_names() if " # " not in name else map(_with_section, self._values)
            raise self._lacks("{eval}", name, names)
        if len({value.text for value in found}) > 1:
            choices = "".join(f"\n  {_with_section(v)}  (is {v.text})" for v in found)
            raise UserError(f"`{name}` has several values in {self._name}. Name one:{choices}")
        return found[0].text

    def figure(self, name: str) -> PageFigure:
        """Give the figure of that name."""
        if name not in self._page.figures:
            raise self._lacks("figure", name, self._page.figures)
        return self.run.figure(name)

    def cell(self, piece: str) -> Block:
        """Give the cell whose code has that piece, preferring one that ends with just that line."""
        found = [cell for cell in self._cells if piece and piece in cell.body]
        found = [cell for cell in found if _last_line(cell) == piece] or found
        if not found:
            lines = (line.strip() for cell in self._cells for line in cell.body.split("\n"))
            raise self._lacks("cell with", piece, lines)
        if len(found) > 1:
            lines = (str(cell.line) for cell in found)
            raise UserError(
                f"`{piece}` is in the cells at lines {', '.join(lines)} of "
                f"chapters/{self._page.name}.md. Give a piece of code that only one of them has."
            )
        return found[0]

    def listing(self) -> str:
        """List all that can be named, as a deck would write it."""
        lines = ["Figures"]
        for name in self._page.figures:
            lines += [f"  {{figure}} {name}", _indented(self.run.figure(name).alt)]
        lines += ["", "Values"]
        lines += [f"  {{eval}}`{name}`  is  {self.value(name)}" for name in self._value_names()]
        lines += ["", "Cells"]
        for cell in (cell for cell in self._cells if not cell.figure):
            if shown := "".join(map(plain_text, self.run.outputs(cell))):
                lines += [f"  {{output}} {self._piece(cell)}", textwrap.indent(shown, " " * 6)]
        return "\n".join(lines)

    def _value_names(self) -> list[str]:
        """Give each value its shortest name. One that changes within a section has none."""
        names = (self._first_clear(v.expression, _with_section(v)) for v in self._values)
        return list(dict.fromkeys(filter(None, names)))

    def _first_clear(self, *names: str) -> str | None:
        for name in names:
            if len({v.text for v in self._values if name in (v.expression, _with_section(v))}) == 1:
                return name
        return None

    def _piece(self, cell: Block) -> str:
        """Find the last line of a cell that no other cell has."""
        lines = [line.strip() for line in reversed(cell.body.split("\n")) if "`" not in line]
        others = [other.body for other in self._cells if other is not cell]
        return next((line for line in lines if not any(line in o for o in others)), lines[0])

    def _lacks(self, kind: str, name: str, known: Iterable[str]) -> UserError:
        near = "".join(f" Do you mean `{each}`?" for each in get_close_matches(name, [*known], 1))
        return UserError(
            f"{self._name} has no {kind} `{name}` outside its exercises.{near} "
            f"`oddsbook slides {self._page.chapter} --names` lists what it has."
        )

    def _is_taught(self, line: int) -> bool:
        return not any(each.line <= line <= each.last_line for each in self._page.exercises)

    def _section(self, line: int) -> str:
        return [b.argument for b in self._page.blocks if b.level and b.line <= line][-1]


def plain_text(output: dict[str, dict[str, str]]) -> str:
    """Give what an output shows in a terminal."""
    return str(output["text"] if "text" in output else output["data"].get("text/plain", ""))


def _with_section(value: _Value) -> str:
    return f"{value.expression} # {value.section}"


def _last_line(cell: Block) -> str:
    return cell.body.rpartition("\n")[2].strip()


def _indented(text: str) -> str:
    return textwrap.indent(textwrap.fill(text, 90), " " * 6)
