"""Files that are whole or absent, whenever the process ends."""

import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Arrays: TypeAlias = Mapping[str, NDArray[Any]]


def replace_file(path: Path, content: bytes | memoryview) -> None:
    """Readable by its owner alone."""
    draft = path.with_name(path.name + ".new")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def save_arrays(path: Path, arrays: Arrays) -> None:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    replace_file(path, content.getbuffer())


def load_arrays(path: Path) -> Arrays:
    with np.load(path) as arrays:
        return dict(arrays)
