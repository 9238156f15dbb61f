"""A collection's folder: its format, its one writer, and the address of a server that holds it."""

import json
import logging
import secrets
import shutil
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from kg_indexing.files import replace_file, sync
from kg_ontologies.errors import InputError, StorageError, UnavailableError

FORMAT = 1
"""The version of what `collection.json` and the store hold. Derived files do not count."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Address:
    url: str
    token: str


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.manifest = self.path / "collection.json"
        self.store = self.path / "store"
        self.derived = self.path / "derived"
        self.vectors = self.path / "vectors"
        self.scratch = self.path / "scratch"
        self._address = self.path / "server.json"
        self._lock = FileLock(self.path / "collection.lock", thread_local=False)

    def claim(self, patience: float) -> Address | None:
        """Become the folder's one user, or return the address of the server that is."""
        self._check()
        deadline, waiting = time.monotonic() + patience, False
        while True:
            try:
                self._lock.acquire(timeout=0.05, poll_interval=0.01)
                break
            except Timeout:
                if address := self._server():
                    return address
                if time.monotonic() > deadline:
                    raise UnavailableError(
                        f"Another command or program has {self.path} open. Try again when it has ended, or"
                        " run `kgserver serve`, through which any number can work at once."
                    ) from None
                if not waiting:
                    log.warning("Waiting for another command to finish with %s", self.path)
                    waiting = True
        self._address.unlink(missing_ok=True)
        if self.manifest.exists():
            shutil.rmtree(self.scratch, ignore_errors=True)
        return None

    def release(self) -> None:
        if self._lock.is_locked:
            self._address.unlink(missing_ok=True)
            self._lock.release()

    def announce(self, address: Address) -> None:
        replace_file(self._address, json.dumps(asdict(address)).encode())

    def identity(self) -> str:
        """A name for this collection on a shared cluster. A copy of the folder has another."""
        path = self.path / "identity"
        if not path.exists():
            replace_file(path, secrets.token_hex(6).encode())
        return f"{path.read_text().strip()}-{path.stat().st_ino:x}"

    def _server(self) -> Address | None:
        try:
            return Address(**json.loads(self._address.read_bytes()))
        except FileNotFoundError:
            return None

    def _check(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file. Name a folder with --data or KGSERVER_DATA.")
        taken = [
            part.name for part in (self.store, self.derived, self.vectors, self.scratch) if part.exists()
        ]
        if self.language() is None and taken:
            raise InputError(
                f"{self.path} has no collection.json, yet holds {taken[0]}/, which a collection would"
                " overwrite. Name another folder with --data or KGSERVER_DATA."
            )
        self.path.mkdir(parents=True, exist_ok=True)

    def language(self) -> str | None:
        """The collection's language, or None if there is no collection here yet."""
        if not self.manifest.exists():
            return None
        try:
            manifest = json.loads(self.manifest.read_bytes())
            check_format(manifest["format"], self.path)
            return str(manifest["language"])
        except (ValueError, KeyError, TypeError):
            raise StorageError(
                f'{self.manifest} is damaged. It should read like {{"format": 1, "language": "en"}}.'
            ) from None

    def describe(self, language: str) -> None:
        replace_file(self.manifest, json.dumps({"format": FORMAT, "language": language}).encode())
        sync(self.path)


def check_format(found: int, source: Path) -> None:
    if found > FORMAT:
        raise StorageError(
            f"{source} has format {found}, and this kgserver reads up to format {FORMAT}."
            " Upgrade kgserver to open it. Nothing was changed."
        )
