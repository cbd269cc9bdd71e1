"""examples/tour.ipynb and tab completion, in a real kernel."""

import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from processes import PACKAGE_PARENT

TOUR = Path(__file__).parents[2] / "examples" / "tour.ipynb"
COMPLETIONS = """
from IPython.core.completer import provisionalcompleter

completer = get_ipython().Completer
for completer.use_jedi in (False, True):
    for start in ("paddle.from_dl", "paddle.loa", "paddle.nn.Linea", "waves.gather_n", "net.weig"):
        with provisionalcompleter():
            found = [match.text for match in completer.completions(start, len(start))]
        print(min(found, key=len).rpartition(".")[2])
"""


def test_the_tour_runs_and_names_complete(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE_PARENT), prepend=os.pathsep)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(TOUR, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(COMPLETIONS))

    NotebookClient(notebook, timeout=600, startup_timeout=600).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    views = [output.data["text/html"] for output in outputs if "data" in output]
    assert len(views) == 7 and all("data:image/png" in view for view in views)
    completed = "".join(output.text for output in notebook.cells[-1].outputs).split()
    assert completed == ["from_dlpack", "load", "Linear", "gather_nd", "weight"] * 2


def test_load_ext_installs_the_alias(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE_PARENT), prepend=os.pathsep)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    cell = nbformat.v4.new_code_cell(
        "%load_ext paddle_lite_mini\nimport paddle\nprint(paddle.__name__)"
    )
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), startup_timeout=600).execute()
    assert [output.text for output in cell.outputs] == ["paddle_lite_mini\n"]
