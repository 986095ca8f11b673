"""Sphinx's settings. The source is the whole repository, so that a link works alike in a plain file and on the site."""

import re
import sys

import fleetrel
from fleetrel.reportable import Reportable

project = "fleetrel"
release = fleetrel.__version__

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
root_doc = "docs/index"
include_patterns = ["docs/**", "notebooks/*.ipynb", "scenarios/**README.md", "CHANGELOG.md", "CONTRIBUTING.md"]
exclude_patterns = [".*"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the notebooks are stored with their outputs
highlight_language = "none"

sys.modules["fleetrel.charts"] = fleetrel.charts  # autodoc imports by name, and this name is an attribute
default_role = "literal"  # docstrings put code in single backticks
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "fleetrel"
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_show_copyright = False
html_copy_source = False
html_show_search_summary = False  # a browser refuses to fetch summaries from files on disk


def add_navigation(app, name, source):
    """The sidebar is the index page's lists, so a page that the index leaves out fails the build."""
    if name != root_doc:
        return
    for section in source[0].split("\n## ")[1:]:
        links = re.findall(r"^- \[(.+?)\]\((.+?)\.\w+\)", section, re.MULTILINE)
        entries = "".join(f"{title} <{page}>\n" for title, page in links)
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {section.splitlines()[0]}\n\n{entries}```\n"


def hide_constructors(app, what, name, thing, options, signature, returns):
    """Studies make results, and users don't."""
    if what == "class" and issubclass(thing, Reportable | fleetrel.About):
        return "", None
    return None


def hide_field_numbers(app, what, name, thing, options, lines):
    """Python's own docstring for a named tuple's field says nothing."""
    lines[:] = [line for line in lines if not line.startswith("Alias for field number")]


def setup(app):
    app.connect("autodoc-process-signature", hide_constructors)
    app.connect("autodoc-process-docstring", hide_field_numbers)
    app.connect("source-read", add_navigation)
