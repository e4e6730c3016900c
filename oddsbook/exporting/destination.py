"""Write an export's files, all of them or none, and over nothing unasked."""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from oddsbook.errors import UserError


def check_free(paths: list[Path], force: bool) -> None:
    """Refuse paths that cannot be written, or that are taken unless `force` is given."""
    for path in paths:
        if path.is_dir():
            raise UserError(f"{path} is a folder. Give --out another name.")
        if os.path.lexists(path) and not force:
            raise UserError(
                f"{path} exists, and may belong to work handed out. "
                "Give --out another name, or add --force to replace it."
            )
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise UserError(f"Cannot write {path}: {folder} is not a folder that you may write to.")


def write_together(files: dict[Path, bytes], force: bool) -> None:
    """Write files of one folder. After a failure it holds what it did before."""
    check_free(list(files), force)  # again, since the work may have taken minutes
    folder = next(iter(files)).parent
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".export-", dir=folder) as name, ExitStack() as undo:
        staging = Path(name)
        for place, content in enumerate(files.values()):
            (staging / f"new{place}").write_bytes(content)
        for place, path in enumerate(files):
            try:
                if os.path.lexists(path):
                    undo.callback(path.replace(staging / f"old{place}").replace, path)
                undo.callback((staging / f"new{place}").replace(path).unlink)
            except PermissionError:
                raise UserError(
                    f"Cannot write {path}. If it is open in a program, close it."
                ) from None
        undo.pop_all()
