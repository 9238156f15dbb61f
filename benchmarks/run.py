"""Every figure in the docs: each part of each topic in a process of its own, going on after a failure."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from common import CACHE

HERE = Path(__file__).parent
TOPIC = re.compile(r"^from common import .*\bmain\b", re.MULTILINE)
SCRIPTS = [path for path in sorted(HERE.glob("*.py")) if TOPIC.search(path.read_text("utf-8"))]
TOPICS = [path.stem for path in SCRIPTS if not path.stem.startswith("fit_")]  # those rewrite shipped models
ON_OPENSEARCH = {"scale:agreement", "scale:reuse"}


def script(topic: str) -> list[str | Path]:
    return [sys.executable, HERE / f"{topic}.py"]


def parts_of(choice: str) -> list[str]:
    if ":" in choice:
        return [choice]
    listed = subprocess.run([*script(choice), "--list"], stdout=subprocess.PIPE, text=True, check=False)
    return [f"{choice}:{part}" for part in listed.stdout.split()] or [choice]  # it will fail again


def passes(name: str, data: Path) -> bool:
    topic, *part = name.split(":", 1)
    command = [*script(topic), data, *part]
    if name in ON_OPENSEARCH and "OPENSEARCH_URL" not in os.environ:
        command.insert(0, HERE.parent / ".ci/opensearch")
    return not subprocess.call(command, env=os.environ | {"BENCH_CACHE": str(CACHE)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation data")
    parser.add_argument("only", nargs="*", metavar="TOPIC[:PART]", help=", ".join(TOPICS))
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is no folder")
    if unknown := {choice.partition(":")[0] for choice in arguments.only} - set(TOPICS):
        parser.error(f"there is no topic {min(unknown)}: choose from {', '.join(TOPICS)}")
    names = (name for choice in arguments.only or TOPICS for name in parts_of(choice))
    if failed := [name for name in names if not passes(name, arguments.data)]:
        sys.exit(f"Failed: {' '.join(failed)}")
