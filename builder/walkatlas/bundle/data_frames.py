"""The exported tables as pandas data frames. pandas is optional, and is imported only here."""

from typing import TYPE_CHECKING

import numpy as np

from walkatlas.bundle.large_tables import LARGE_TABLES
from walkatlas.bundle.tables import TABLES
from walkatlas.errors import WalkatlasError, suggest

if TYPE_CHECKING:
    from pandas import DataFrame

    from walkatlas.bundle.reader import Site


def data_frame(site: "Site", name: str) -> "DataFrame":
    if name not in TABLES and name not in LARGE_TABLES:
        raise WalkatlasError(f'There is no table "{name}". {suggest(name, [*LARGE_TABLES, *TABLES])}')
    try:
        import pandas as pd
    except ImportError:
        raise WalkatlasError("A data frame needs pandas. Install it with: pip install pandas") from None
    if name in TABLES:
        return pd.DataFrame(site.table(name), columns=TABLES[name].columns)
    table, parts = LARGE_TABLES[name], []
    for before, keys, values in table.blocks(site):
        walk, key = np.indices(values.shape[:2]).reshape(2, -1)
        labels = [pd.Index(column)[key] for column in zip(*keys, strict=True)]
        columns = [*before, walk, *labels, *values.reshape(len(walk), -1).T]
        parts.append(pd.DataFrame(dict(zip(table.columns, columns, strict=True))))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=table.columns)
