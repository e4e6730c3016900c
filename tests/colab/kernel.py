"""Run notebooks as Colab would: on its libraries, in an empty folder, without the book."""

import os
import tempfile
from pathlib import Path

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

ENVIRONMENT = Path(__file__).parents[2] / ".venv-colab"

# The kernel's own channels are made in C, and so are not caught by the hook.
_LAUNCH = """
import gc, sys
from importlib.util import find_spec

gc.set_threshold(50_000)
assert not any(map(find_spec, ["oddsbook", "helpers", "lazy_loader"]))

def offline(event, args):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto", "os.system"):
        raise OSError(f"no network here: {event}")
    if event == "subprocess.Popen" and "pip" in str(args[1]):
        raise OSError("nothing may be installed here")

sys.addaudithook(offline)
from ipykernel.kernelapp import launch_new_instance
launch_new_instance()
"""


def colab_python():
    """The interpreter that has Colab's libraries. Without it the test skips, or in CI fails."""
    for path in (ENVIRONMENT / "bin" / "python", ENVIRONMENT / "Scripts" / "python.exe"):
        if path.exists():
            return str(path)
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    give_up(f"needs {ENVIRONMENT.name}, which `make .venv-colab/ready` makes")


class _ColabKernel(AsyncKernelManager):
    @property
    def kernel_spec(self):
        argv = [
            colab_python(),
            "-I",
            "-Xfrozen_modules=off",
            "-c",
            _LAUNCH,
            "-f",
            "{connection_file}",
        ]
        return KernelSpec(argv=argv, language="python", display_name="Colab")


def run_on_colab(notebook, allow_errors=False):
    """Run all the cells of a notebook, given as its JSON, and give it as it would be saved."""
    colab_python()
    notebook = nbformat.v4.to_notebook(notebook)
    with tempfile.TemporaryDirectory() as folder:
        NotebookClient(
            notebook,
            kernel_manager_class=_ColabKernel,
            timeout=600,
            startup_timeout=300,
            allow_errors=allow_errors,
            resources={"metadata": {"path": folder}},
        ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    return notebook
