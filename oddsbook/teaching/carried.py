"""The cell in which a notebook carries `helpers`, so that it runs where the book is not installed.

It carries the modules that can be reached by imports from the set, from the chapters and from the
package's public names. So a student can take any route that the book teaches, with the very code
that made the key.
"""

import ast
import base64
import io
import re
import zipfile
import zlib
from functools import cache
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path

import lazy_loader

import helpers
from helpers import datasets
from oddsbook.paths import book_root
from oddsbook.teaching.files import digest
from oddsbook.teaching.problem_set import ProblemSet

_ROOT = Path(helpers.__file__).parent.parent
_ALWAYS = ("helpers", "helpers.homework", "helpers.class_copies")
# These public names rest on files that are not code, and travel only with a set that uses them.
_WITH_FILES = ("load", "check", "interactive")
_MODULE = re.compile(r"\bhelpers(?:\.\w+)+")
_FROM_HELPERS = re.compile(r"from helpers import (\([^)]*|.*)")

_STAND_IN = '''

def {name}(*args, **kwargs):
    """Not part of this problem set."""
    from helpers.errors import DataError

    raise DataError(
        "A problem set has no `{name}`, which belongs to the chapters' notebooks. "
        "Use the data and numbers that were defined for you at the top of this one."
    )
'''

_LOAD = '''

def load(name):
    """Read one of the book's data sets that this problem set names."""
    from helpers import datasets, errors

    if name not in {names}:
        raise errors.DataError(f"This problem set has no data set {{name!r}}, only {names}.")
    return datasets.load(name)
'''

_CELL = '''\
# @title Setup. Run this cell, and leave it as it is.
def _unpack(mark, packed):
    """Put the book's helpers, packed below, in a temporary folder and ahead of any others."""
    import atexit, base64, io, shutil, sys, tempfile, zipfile, zlib

    if any(str(folder).endswith(mark) for folder in sys.path[:1]):
        return
    folder = tempfile.mkdtemp(suffix=mark)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    zipfile.ZipFile(io.BytesIO(zlib.decompress(base64.b64decode(packed)))).extractall(folder)
    sys.path.insert(0, folder)
    for name in [name for name in sys.modules if name.split(".")[0] == "helpers"]:
        del sys.modules[name]


_unpack("{mark}", "{packed}")'''


def carrying_code(*sets: ProblemSet) -> str:
    """Write the code that makes `helpers` importable for some sets."""
    return _code("\n".join(map(_text_of, sets)))


def carried_files(problem_set: ProblemSet) -> dict[str, bytes]:
    """Give the files that travel with a set, by their paths."""
    return _files(_text_of(problem_set))


def _text_of(problem_set: ProblemSet) -> str:
    """Join all that a copy or its solution shows. Prose counts, since it can suggest code."""
    parts = [problem_set.opening, *(question.part for question in problem_set.questions)]
    cells = [cell for part in parts for cell in part.shown + part.solution]
    runner = ["helpers.exhibits"] if any(cell.is_exhibit for cell in cells) else []
    return "\n".join([*(cell.text for cell in cells), *runner])


@cache
def _code(text: str) -> str:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name, content in sorted(_files(text).items()):
            files.writestr(zipfile.ZipInfo(name), content)
    # Compressing the archive as a whole saves a fifth over compressing each file.
    packed = base64.b64encode(zlib.compress(archive.getvalue(), level=9)).decode()
    return _CELL.format(mark=digest(packed), packed=packed)


def _files(text: str) -> dict[str, bytes]:
    imported = set(re.findall(r"\w+", " ".join(_FROM_HELPERS.findall(text))))
    used = [name for name in _WITH_FILES if name in imported or re.search(rf"\b{name}\(", text)]
    unused = [name for name in _WITH_FILES if name not in used]
    homes = {name: _home(name) for name in _WITH_FILES}
    chapters = "".join(path.read_text("utf-8") for path in book_root().glob("chapters/*.md"))
    taught = {*_MODULE.findall(chapters), *_imports(_ROOT / "helpers" / "__init__.pyi", "helpers")}
    wanted = {name for name in taught if not name.startswith(tuple(homes[n] for n in unused))}
    wanted |= {*_ALWAYS, *_MODULE.findall(text), *(f"helpers.{name}" for name in imported)}

    paths = _reached(wanted)
    for name in used:
        paths |= set(_ROOT.joinpath(*homes[name].split(".")).rglob("*.*"))
    files = {
        path.relative_to(_ROOT).as_posix(): path.read_bytes()
        for path in paths
        if path.suffix != ".pyc"
    }
    added = "".join(_STAND_IN.format(name=name) for name in unused)
    if "load" in used:
        named = sorted(set(datasets.names()) & set(re.findall(r"\w+", text)))
        for name in ["manifest.toml", *(f"{name}.csv" for name in named)]:
            files[f"helpers/_data/{name}"] = (datasets.FOLDER / name).read_bytes()
        added += _LOAD.format(names=named)
    files["helpers/__init__.py"] += added.encode()
    return files | _lazy_loader()


def _home(name: str) -> str:
    """Give the module or package, directly within `helpers`, that defines a public name."""
    imports = _imports(_ROOT / "helpers" / "__init__.pyi", "helpers")
    return ".".join(next(each for each in imports if each.endswith(f".{name}")).split(".")[:2])


def _reached(names: set[str]) -> set[Path]:
    """Find the files of these modules, of their packages and of all that they import."""
    files: set[Path] = set()
    waiting, seen = set(names), {""}
    while waiting := waiting - seen:
        seen.add(name := waiting.pop())
        parent, base = name.rpartition(".")[0], _ROOT.joinpath(*name.split("."))
        waiting.add(parent)
        for path in (base.with_suffix(".py"), base / "__init__.py", base / "__init__.pyi"):
            if path.is_file():
                files.add(path)
                if path != _ROOT / "helpers" / "__init__.pyi":  # the caller chose among these
                    waiting.update(_imports(path, name if path.parent == base else parent))
    return files


@cache
def _imports(path: Path, package: str) -> tuple[str, ...]:
    """List the dotted names within `helpers` that a file imports, be they modules or not."""
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    return tuple(name for name in names if name.startswith("helpers."))


def _lazy_loader() -> dict[str, bytes]:
    """Give the one small library without which `import helpers` fails, and its licence."""
    notices = [file for file in metadata.files("lazy_loader") or [] if "LICEN" in file.name]
    return {
        "lazy_loader/__init__.py": Path(lazy_loader.__file__).read_bytes(),
        **{f"lazy_loader/{file.name}": file.read_binary() for file in notices},
    }
