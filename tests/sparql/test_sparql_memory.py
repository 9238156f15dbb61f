import re
from pathlib import Path

import psutil


def test_a_worker_lets_go_of_the_checkpoints_of_earlier_writes(collection):
    for number in range(5):
        collection.add({"id": number, "title": "Made up"})
        assert len(collection.sparql("SELECT * { ?d a kg:Document }")) == number + 1
    files = [
        fd.readlink() for each in psutil.Process().children() for fd in Path(f"/proc/{each.pid}/fd").iterdir()
    ]
    ours = " ".join(str(file) for file in files if file.is_relative_to(collection.folder.path))
    assert len(set(re.findall(r"sparql-\w+", ours))) == 1
