"""The site's look and its scripts."""

import re
import shutil
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from oddsbook.printing import mathjax_folder
from oddsbook.site.markup import join_plain_code, polish

STATIC = Path(__file__).with_name("static")
MATHJAX = "mathjax/tex-chtml-full.js"
MATHJAX_CONFIG = {
    # Without these two packages bad TeX is marked as an error, where a test can find it.
    "tex": {"packages": {"[-]": ["noundefined", "noerrors"]}},
    "options": {"enableMenu": False},  # the menu would fetch parts that the site does not carry
}
# Scripts and styles that Jupyter Book always adds, for features that the book does not use.
_UNUSED = re.compile("thebe|togglebutton|toggleHint|toggleOpenOnPrint", re.IGNORECASE)


def setup(app: Sphinx) -> None:
    """Register the look, and an event for the extensions that work on a finished page."""
    app.add_event("book-page-body")  # handlers get the page's name and its body as a soup
    app.connect("config-inited", _configure, priority=400)
    app.connect("html-page-context", _prepare_page, priority=900)
    app.connect("build-finished", _copy_mathjax)


def _configure(app: Sphinx, config: Config) -> None:
    """Point Sphinx at the files of this package."""
    config.html_static_path = [*config.html_static_path, str(STATIC)]
    config.templates_path = [str(STATIC.with_name("templates")), *config.templates_path]
    config.html_favicon = str(STATIC / "logo.svg")
    config.mathjax_path = MATHJAX
    config.mathjax3_config = MATHJAX_CONFIG
    config.html_theme_options["back_to_top_button"] = False  # it floats over text and sliders
    config.html_context = {**config.html_context, "default_mode": "auto"}
    for sheet in ("colours.css", "layout.css", "content.css", "front.css"):
        app.add_css_file(sheet, priority=900)
    app.add_js_file("navigation.js", loading_method="defer")


def _prepare_page(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Drop unused assets, and parse the body once for all that change it."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [asset for asset in context[kind] if not _is_unused(asset)]
    if "body" in context:
        body = BeautifulSoup(join_plain_code(context["body"]), "html.parser")
        polish(body, front=page == app.config.root_doc)
        app.emit("book-page-body", page, body)
        context["body"] = str(body)


def _is_unused(asset: Any) -> bool:
    return bool(_UNUSED.search(str(asset.filename or asset.attributes.get("body", ""))))


def _copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    """Serve MathJax from the site, so that no page needs another host."""
    if error or app.builder.format != "html":
        return
    source = mathjax_folder()
    script = Path(app.outdir) / "_static" / MATHJAX
    fonts = "output/chtml/fonts/woff-v2"
    shutil.copytree(source / "es5" / fonts, script.parent / fonts, dirs_exist_ok=True)
    shutil.copyfile(source / "es5" / script.name, script)
    shutil.copyfile(source / "LICENSE", script.with_name("LICENSE"))
