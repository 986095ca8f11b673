"""Runs the manual's examples and the notebooks. As a script, it rewrites the output that they show.

    python tests/shown_output.py [PAGE or NOTEBOOK ...]

A page's `sh` and `python` blocks run in order, in a folder that holds a copy of `scenarios/`. A `yaml` block that
begins with a file's name, as `# vans.yaml`, is saved under that name or, if it is a shipped scenario, filled from it.
A `text` block shows what the block before it printed. One with a line of `...` is an excerpt: it has the title and the
answer, which are the first two paragraphs, and any others whose headings it already has.
"""

import contextlib
import io
import itertools
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import matplotlib
import nbclient
import nbformat

import fleetrel
from fleetrel.cli import main
from support import ROOT, SCENARIOS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
BLOCK = re.compile(r"^```(python|sh|yaml|text)\n(.*?)^```", re.DOTALL | re.MULTILINE)


class Reader:
    """Follows one page as a user would, block by block."""

    def __init__(self):
        self.names = {"__name__": "example"}
        self.printed = None

    def follow(self, block):
        """Run a block, and return it as it should stand."""
        language, text = block.groups()
        printed, self.printed = self.printed, None
        if language == "yaml":
            text = _scenario(text)
        elif language == "text":
            text = text if printed is None else _excerpt(printed, like=text)
        else:
            with contextlib.redirect_stdout(io.StringIO()) as stream:
                self._run(language, text)
            self.printed = stream.getvalue()
        return f"```{language}\n{text}```"

    def _run(self, language, text):
        if language == "python":
            exec(compile(text, "example", "exec"), self.names)
            return
        for line in text.replace("\\\n", " ").splitlines():
            assert main(shlex.split(line.removeprefix("fleetrel "))) == 0, line


def _scenario(text):
    named = re.match(r"# (\S+\.yaml)\n", text)
    file = Path(named[1] if named else "example.yaml")
    if file.parts[0] == "scenarios":
        return named[0] + file.read_text(encoding="utf-8")
    file.write_text(text, encoding="utf-8")
    fleetrel.load(file)
    return text


def _excerpt(printed, like):
    text = "\n".join(line.rstrip() for line in printed.replace("\u00a0", " ").splitlines()).strip("\n")
    headings = like.splitlines()
    if "..." not in headings:
        return text + "\n"
    paragraphs = text.split("\n\n")
    kept = paragraphs[:2] + [each if each.partition("\n")[0] in headings else "..." for each in paragraphs[2:]]
    return "\n\n".join(each for each, _ in itertools.groupby(kept)) + "\n"


def rerun_page(text):
    """A page's text, with what its examples print today."""
    matplotlib.use("agg")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), mock.patch.dict(os.environ, COLUMNS="120"):
        shutil.copytree(SCENARIOS, "scenarios")
        return BLOCK.sub(Reader().follow, text)


def rerun_notebook(file):
    """A notebook with today's outputs, less progress messages and anything else that tells of this machine."""
    notebook = nbformat.read(file, as_version=4)
    with mock.patch.dict(os.environ, COLUMNS="120"):
        nbclient.execute(notebook, cwd=file.parent, timeout=300, record_timing=False, coalesce_streams=True)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def page_outputs(text):
    return [shown for language, shown in BLOCK.findall(text) if language == "text"]


def notebook_outputs(notebook):
    """The text that each code cell shows."""
    return [
        "".join(each.get("text") or each.data["text/plain"] for each in cell.outputs if not is_chart(each))
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


def is_chart(output):
    return "image/png" in output.get("data", {})


def is_true(shown, printed):
    """Whether shown output says what is printed: the same first choice, most of the figures, and half of the words.

    The slack is for rewording, and for last digits, which differ between machines and versions of libraries.
    """
    figures, words = _figures(printed), set(printed.split())
    return (
        bool(shown) == bool(printed)
        and re.findall("“(.+?)”", shown)[:1] == re.findall("“(.+?)”", printed)[:1]
        and _share([any(abs(a - b) <= 0.03 * a for b in figures) for a in _figures(shown)]) >= 0.8
        and _share([word in words for word in re.findall(r"(?<!\S)[^\W\d]+(?!\S)", shown)]) >= 0.5
    )


def _figures(text):
    return [float(each.replace(",", "")) for each in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)]


def _share(flags):
    return sum(flags) / len(flags) if flags else 1


def untrue(shown, printed):
    """The pairs of outputs that disagree."""
    return [pair for pair in zip(shown, printed, strict=True) if not is_true(*pair)]


def refresh(file):
    """Rewrite a page's or notebook's output. Return whether it has moved enough to put the prose in doubt."""
    if file.suffix == ".ipynb":
        old, new = nbformat.read(file, as_version=4), rerun_notebook(file)
        nbformat.write(new, file)
        return bool(untrue(notebook_outputs(old), notebook_outputs(new)))
    old = file.read_text(encoding="utf-8")
    new = rerun_page(old)
    file.write_text(new, encoding="utf-8", newline="\n")
    return bool(untrue(page_outputs(old), page_outputs(new)))


if __name__ == "__main__":
    for file in [Path(name).resolve() for name in sys.argv[1:]] or [*PAGES, *NOTEBOOKS]:
        if refresh(file):
            print(f"{file.relative_to(ROOT)}: its output has changed, so check what the text says of it", flush=True)
