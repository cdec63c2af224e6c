import pytest
import torch


@pytest.fixture(autouse=True)
def no_gradients():
    """As in a build."""
    with torch.no_grad():
        yield
