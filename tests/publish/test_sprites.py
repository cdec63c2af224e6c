from hypothesis import given
from hypothesis import strategies as st

from walkatlas.render.chunks import WALKS
from walkatlas.render.sprites import Layout


@given(st.integers(2, 101), st.integers(1, 101), st.integers(1, 2048), st.integers(1, 2048), st.integers(8, 1024))
def test_every_layout_fits_a_sheet_and_a_chunk(steps, kept, height, width, size):
    layout = Layout.plan(200, steps, kept, (height, width), size, 85)
    rows = -(-layout.walks_per_sheet * len(layout.steps) // layout.columns)
    assert max(layout.columns * layout.width, rows * layout.height) <= 4096
    assert WALKS % layout.walks_per_sheet == 0
    assert max(layout.width, layout.height) == min(size, max(height, width))
    assert list(layout.steps) == sorted(set(layout.steps)) and layout.steps[-1] < steps
