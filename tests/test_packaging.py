"""The wheel carries the whole book, and the pins cover the dependencies."""

import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The wheel, unpacked as an installer would."""
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site-packages")
    return folder / "site-packages"


def files(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in paths if not any(p.startswith((".", "__pyc")) for p in path.parts)}


def run(installed, code, cwd):
    code = f"import sys; sys.path.insert(0, {str(installed)!r}); {code}"
    return subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("helpers", "helpers"),
        ("oddsbook", "oddsbook"),
        ("data", "helpers/_data"),
        ("chapters", "oddsbook/_book/chapters"),
        ("notebooks", "oddsbook/_book/notebooks"),
        ("slides", "oddsbook/_book/slides"),
        ("assignments", "oddsbook/_book/assignments"),
    ],
)
def test_the_wheel_holds_every_file(installed, source, place):
    assert files(ROOT / source)
    assert files(ROOT / source) <= files(installed / place)


def test_the_wheel_adds_only_two_packages(installed):
    names = {path.name for path in installed.iterdir() if path.suffix != ".dist-info"}
    assert names == {"helpers", "oddsbook"}
    assert {path.name for path in installed.glob("oddsbook/_book/*.yml")} == {
        "_config.yml",
        "_toc.yml",
    }


def test_an_installed_copy_uses_its_own_data_and_book_and_writes_nothing_there(installed, tmp_path):
    before = files(installed)
    result = run(
        installed,
        "from helpers import datasets; from oddsbook.cli import main;"
        "print(datasets.FOLDER, len(datasets.load('mroz')));"
        "print(main(['lab', '--copy-only']), main(['notebooks']))",
        cwd=tmp_path,
    )
    assert result.stdout.startswith(f"{installed / 'helpers' / '_data'} 753\n"), result.stderr
    assert result.stdout.endswith("\n0 1\n")
    assert "needs a clone" in result.stderr
    (tmp_path / "my-notebooks" / "00-start-here.ipynb").unlink()
    assert files(tmp_path / "my-notebooks") == files(installed / "oddsbook/_book/notebooks")
    assert files(installed) == before


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    text = (ROOT / "requirements.txt").read_text()
    assert "://" not in text
    pins = [Requirement(line) for line in text.splitlines() if not line.startswith("#")]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = sum(project["optional-dependencies"].values(), project["dependencies"])
    for wanted in map(Requirement, declared):
        versions = [
            str(pin.specifier).removeprefix("==") for pin in pins if pin.name == wanted.name
        ]
        assert versions, f"{wanted.name} has no pin; run: make pins"
        assert all(map(wanted.specifier.contains, versions)), f"{wanted}; run: make pins"
