"""Files that are whole or absent, whenever the process ends."""

import io
import os
from collections.abc import Iterable, Mapping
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


def sync(path: Path) -> None:
    """Have a file's content, or a folder's list of files, on disk."""
    if os.name == "posix" or path.is_file():  # Windows opens no folder, and needs no sync of one
        descriptor = os.open(path, os.O_RDWR if path.is_file() else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def save_arrays(path: Path, arrays: Arrays) -> None:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    replace_file(path, content.getbuffer())


def load_arrays(path: Path) -> Arrays:
    with np.load(path) as arrays:
        return dict(arrays)


def pack_lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    """Texts with no line break, as one array that can be saved."""
    return np.frombuffer("\n".join([*lines, ""]).encode(), np.uint8)


def unpack_lines(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]
