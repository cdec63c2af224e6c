"""The notebook in the docs, run in a real kernel."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import walkatlas

NOTEBOOK = Path(__file__).parents[1] / "docs/notebook.ipynb"


def test_it_is_stored_without_outputs():
    assert not any(cell.get("outputs") for cell in nbformat.read(NOTEBOOK, 4).cells)


@pytest.mark.slow
def test_it_goes_from_a_checkpoint_to_a_site(tmp_path):
    notebook = nbformat.read(NOTEBOOK, 4)
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [out.data for cell in notebook.cells for out in cell.get("outputs", ()) if "execution_count" in out]
    *_, picture, table, page = shown
    assert "image/png" in picture and "<table" in table["text/html"] and "<iframe" in page["text/html"]
    site = walkatlas.open_site(tmp_path / "snow")
    assert site.directions == ["Mine", "SVM"] and site.effects("Mine")["snow"] > 0.3
