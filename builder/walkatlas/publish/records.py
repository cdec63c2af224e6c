"""Records and columns: how a bundle's values are stored. docs/bundle.md describes the format."""

import base64
import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgpack
import numpy as np

from walkatlas.errors import WalkatlasError
from walkatlas.publish.output import FORMAT, Output

SHARD_BYTES = 12_000_000
"""Base64 adds a third, and the twin must stay under 20 MB too."""
DTYPES = {"float32": "<f4", "uint32": "<u4", "uint16": "<u2", "uint8": "u1"}
TWINS = 1 + 4 / 3
"""Each record is stored twice, once in base64."""

Record = dict[str, Any]


def write_record(output: Output, record: Record) -> str:
    """Writes a record and its script twin, and returns their name."""
    content = msgpack.packb({"format": FORMAT, **record})
    name = Path(output.add("data", content, ".msgpack")).stem
    output.write(f"data/{name}.js", b'walkatlasRecord("%s","%s")\n' % (name.encode(), base64.b64encode(content)))
    return name


def write_column(output: Output, array: np.ndarray, dtype: str = "float32") -> Record:
    data = np.ascontiguousarray(array, DTYPES[dtype]).reshape(-1).view(np.uint8).data
    shards = [write_record(output, {"data": data[at : at + SHARD_BYTES]}) for at in range(0, len(data), SHARD_BYTES)]
    return {"dtype": dtype, "shape": list(array.shape), "shards": shards}


def read_record(folder: Path, files: Mapping[str, str], name: str) -> Record:
    """Reads a record of the site in `folder`, whose manifest lists `files`."""
    path = f"data/{name}.msgpack"
    remedy = "Copy the whole site again, or rebuild it."
    if path not in files or not (folder / path).is_file():
        raise WalkatlasError(f"{folder / path} is missing. {remedy}")
    content = (folder / path).read_bytes()
    if hashlib.sha256(content).hexdigest() != files[path]:
        raise WalkatlasError(f"{folder / path} is damaged: it does not match the manifest. {remedy}")
    return msgpack.unpackb(content)


def read_column(folder: Path, files: Mapping[str, str], column: Record) -> np.ndarray:
    data = bytearray().join(read_record(folder, files, name)["data"] for name in column["shards"])
    return np.frombuffer(data, DTYPES[column["dtype"]]).reshape(column["shape"])
