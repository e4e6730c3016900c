"""An assignment's folder, opened for writing notebooks from its key."""

import io
import json
import zipfile
from pathlib import Path

from helpers.class_copies import seal
from helpers.marking import form
from oddsbook.errors import UserError
from oddsbook.teaching import key
from oddsbook.teaching.carried import carrying_code
from oddsbook.teaching.files import digest, file_stem, write_whole
from oddsbook.teaching.given import Dealt, given_names
from oddsbook.teaching.handout import Edition, Handout
from oddsbook.teaching.headings import kinds_of_id
from oddsbook.teaching.key import Copy
from oddsbook.teaching.notebook import (
    class_notebook,
    exhibit_programs,
    personal_notebook,
    showing_cell,
)
from oddsbook.teaching.problem_set import Cell, parse_set
from oddsbook.teaching.roster import moodle_folder

_LARGE_MEGABYTES = 2


class Issued:
    """An assignment with its sets as they now stand: as first issued, with any corrections.

    `paths` are the sets' files, beside which a draw may look for data.
    """

    def __init__(self, folder: Path, paths: list[Path] | None = None) -> None:
        self.folder, self.assignment = folder, key.load_assignment(folder)
        excerpts = self.assignment.sets
        paths = paths or [Path(f"{each.name}.md") for each in excerpts]
        self.wholes = [parse_set(e.source, path) for e, path in zip(excerpts, paths, strict=True)]
        chosen = [
            whole.only(",".join(map(str, excerpt.questions)))
            for whole, excerpt in zip(self.wholes, excerpts, strict=True)
        ]
        self.handout = Handout(self.assignment.title, excerpts, chosen)
        for correction in key.load_corrections(folder):
            place, _ = self.handout.origins[correction.questions[0]]
            mended = parse_set(correction.source, paths[place])
            self.handout = self.handout.mended_by(mended, correction.questions)

    def path(self, copy: Copy, *, solved: bool) -> Path:
        """Give the place of a student's notebook, or of its worked solution."""
        place = "key" if solved else "students"
        return self.folder / place / f"{file_stem(copy.student.id)}.ipynb"

    def notebook(self, edition: Edition, copy: Copy, *, solved: bool) -> str:
        """Write a student's notebook, or its worked solution."""
        setup = carrying_code(*edition.handout.sets)
        return personal_notebook(edition, copy.student, copy.code, setup, solved=solved)

    def blank(self, copy: Copy, dealt: Dealt) -> str:
        """Write a student's notebook again, which needs no solving."""
        texts = [Cell(text, 0, is_code=False) for text in dealt.texts]
        edition = self.handout.unsolved(dealt.given, texts, copy.schemes)
        return self.notebook(edition, copy, solved=False)

    def dealt(self, copy: Copy) -> Dealt:
        """Give what a student was given. Format 1 kept that only in their notebooks."""
        if dealt := key.load_dealt(self.folder, copy):
            return dealt
        given = self._given_in_notebooks(copy)
        if given is None:
            given = self.handout.draw(self.assignment.seed(copy.student.id)).given
        if digest(given) != copy.given:
            raise UserError(
                f"The notebook of {copy.student.id!r} is missing from {self.folder}, and drawing "
                "it again gives other data than the key holds. Put it back as "
                f"{self.path(copy, solved=False)}."
            )
        dealt = self.handout.solve(given).dealt
        key.save_dealt(self.folder, copy.student, dealt)
        return dealt

    def publish(self) -> list[str]:
        """Write the files that serve the whole class, and say what there is to know of them."""
        copies = key.load_copies(self.folder)
        present, notes = [], []
        for copy in copies:
            try:
                if not copy.dropped:
                    present.append((copy, self.dealt(copy)))
            except UserError as error:
                notes.append(f"{copy.student.id!r} is not in class.ipynb. {error}")
        path = self.folder / "class.ipynb"
        write_whole(path, self._for_the_class(copies, present))
        if (megabytes := path.stat().st_size / 1e6) > _LARGE_MEGABYTES:
            notes.append(
                f"class.ipynb takes {megabytes:.1f} MB, and so will each file handed in. For "
                "smaller files, assign each section of the class in a folder of its own."
            )
        if numbered := [pair for pair in present if pair[0].student.platform == "moodle worksheet"]:
            path = self.folder / "upload" / "notebooks.zip"
            write_whole(path, self._for_moodle(numbered))
            notes.append(
                f"To give out personal notebooks instead, upload {path} as feedback files."
            )
        return notes

    def _for_the_class(self, copies: list[Copy], present: list[tuple[Copy, Dealt]]) -> str:
        contents = {copy.code: self._boxed(copy, dealt) for copy, dealt in present}
        codes = {copy.student.id: copy.code for copy, _ in present}
        typed = key.typed_ids(copy.student for copy in copies)
        ids = {text: codes[owner] for text, owner in typed.items() if owner in codes}
        code = self.assignment.class_code
        showing = [showing_cell(*place) for place in self.handout.personal_places]
        edition = self.handout.unsolved("", showing, copies[0].schemes)
        kinds = kinds_of_id({role for copy in copies for role in _filled_roles(copy)})
        setup = carrying_code(*self.handout.sets)
        return class_notebook(edition, code, seal(code, contents, ids), setup, kinds)

    def _boxed(self, copy: Copy, dealt: Dealt) -> dict[str, object]:
        """Give all that the class's notebook holds for one student."""
        labels = [f"{question}.{part}" for question, part in self.handout.personal_places]
        texts = dict(zip(labels, dealt.texts, strict=True))
        given = self.handout.for_students(dealt.given)
        return {
            "forms": {number: form(scheme) for number, scheme in copy.schemes.items()},
            "given": given,
            "names": given_names(given),
            "texts": texts | exhibit_programs(self.handout, dealt.given),
        }

    def _for_moodle(self, present: list[tuple[Copy, Dealt]]) -> bytes:
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as files:
            for copy, dealt in present:
                name = f"{moodle_folder(copy.student)}/{file_stem(self.assignment.name)}.ipynb"
                files.writestr(zipfile.ZipInfo(name), self.blank(copy, dealt), zipfile.ZIP_DEFLATED)
        return archive.getvalue()

    def _given_in_notebooks(self, copy: Copy) -> str | None:
        for solved in (False, True):
            try:
                cells = json.loads(self.path(copy, solved=solved).read_bytes())["cells"]
            except (FileNotFoundError, ValueError, KeyError):
                continue
            for source in ("".join(cell["source"]) for cell in cells):
                if digest(source) == copy.given:
                    return source
        return None


def _filled_roles(copy: Copy) -> list[str]:
    return [role for role in copy.student.roles if copy.student.cell(role)]
