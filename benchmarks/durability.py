"""Kills a writer 200 times at random moments, and checks what the next start holds."""

import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import main, scratch, table

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from storage.model import survives_a_kill

os.environ["KGSERVER_EMBEDDING_MODEL"] = "none"


def _outcome(seed: int) -> str:
    with scratch() as folder:
        try:
            return f"whole, killed during `{survives_a_kill(folder, seed)}`"
        except Exception as error:
            return f"DAMAGED, seed {seed}: {error!r:.100}"


def kills(data: Path) -> None:
    with ProcessPoolExecutor() as pool:
        table(["outcome", "kills"], sorted(Counter(pool.map(_outcome, range(200))).items()))


if __name__ == "__main__":
    main(kills)
