"""How the tests are shared among pytest-xdist's workers, so that no core stands idle."""

import os

import pytest


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since a worker often waits for a browser or a kernel."""
    return (os.cpu_count() or 1) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep in one worker the tests that share something, and put the groups in order.

    A notebook's cells share a kernel, and a module's tests its fixtures. One worker starts by
    building the site, and the rest of what needs it comes late, so that nobody waits for the
    build. Tests with a group of their own come last, and fill the workers evenly.
    """
    files = {item: item.nodeid.partition("::")[0] for item in items}
    apart = {item for item in items if item.get_closest_marker("xdist_group")}
    waiting = [files[item] for item in items if _needs_the_build(item) and item not in apart]
    stages = dict.fromkeys(waiting, 2) | {"tests/site/test_pages.py": 0}
    for item in items:
        if item not in apart:
            item.add_marker(pytest.mark.xdist_group(files[item]))
    items.sort(key=lambda item: 3 if item in apart else stages.get(files[item], 1))


def _needs_the_build(item):
    return not {"site", "runs"}.isdisjoint(getattr(item, "fixturenames", []))
