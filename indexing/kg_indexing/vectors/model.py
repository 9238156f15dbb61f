from pathlib import Path
from typing import NamedTuple


class Model(NamedTuple):
    network: Path
    tokenizer: Path
