from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
# Something that each shows only if its work came out right.
EXPECTED = {
    "change": "Change by date",
    "dataframe": "power.1",
    "discovery": "power.2",
    "pseudowords": "Table 4",
    "rare-readings": "yin2 hang2",
    "scaling": "All runs gave the same results",
}


@pytest.fixture(params=NOTEBOOKS, ids=lambda path: path.stem)
def path(request):
    return request.param


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_it_is_saved_without_outputs_and_begins_with_its_parameters(path):
    cells = code_cells(nbformat.read(path, as_version=4))
    assert not any(cell.outputs or cell.execution_count for cell in cells)
    assert cells[0].metadata.tags == ["parameters"]


def test_it_runs_in_an_empty_folder_and_shows_plots_and_tables(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=600).execute(cwd=tmp_path)
    shown = [output.get("data", {}) for cell in code_cells(notebook) for output in cell.outputs]
    assert any("image/svg+xml" in each for each in shown)
    assert any(EXPECTED[path.stem] in each.get("text/html", "") for each in shown)
