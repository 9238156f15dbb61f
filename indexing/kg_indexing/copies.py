"""Backups and exports of a collection, and restoring from them."""

import gzip
import shutil
from pathlib import Path
from typing import IO, cast

from kg_indexing.corpus import Corpus
from kg_indexing.files import sync
from kg_indexing.folder import Folder, check_format
from kg_indexing.iris import CATALOG, COLLECTION
from kg_indexing.store import Store
from kg_ontologies.errors import InputError
from kg_ontologies.namespaces import DCTERMS, KG


def write_backup(corpus: Corpus, path: Path) -> None:
    """A backup is a collection's folder without the index, which is rebuilt when it is opened."""
    backup = Folder(path)
    path.mkdir()
    corpus.store.checkpoint(backup.store)
    if corpus.folder.vectors.exists():
        shutil.copytree(corpus.folder.vectors, backup.vectors)
    backup.describe(corpus.language)


def write_records(corpus: Corpus, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for record in corpus.snapshot.stream():
            file.write(record.model_dump_json(exclude_unset=True) + "\n")


def write_quads(corpus: Corpus, path: Path) -> None:
    with path.open("wb") as file:
        corpus.store.export(file)


def copy_folder(source: Path, target: Path) -> None:
    """Real copies, synced, and the target whole or absent."""
    draft = target.with_name(f".{target.name}.partial")
    try:
        shutil.copytree(source, draft, copy_function=_copy_file, dirs_exist_ok=True)
        draft.replace(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _copy_file(source: str, target: str) -> None:
    sync(Path(shutil.copy2(source, target)))


def check_vacant(target: Path) -> None:
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} is not empty. Name a new folder: nothing is ever overwritten.")


def restore(source: Path, target: Path) -> None:
    """From a backup's folder, or from an export as N-Quads."""
    check_vacant(target)
    if source.is_dir():
        if Folder(source).language() is None:
            raise InputError(f"{source} is no backup: it lacks collection.json. Name what `backup` wrote.")
        return copy_folder(source, target)
    if not source.exists():
        raise InputError(f"{source} does not exist. Name a backup's folder, or an export as N-Quads.")
    draft = Folder(target.with_name(f".{target.name}.partial"))
    shutil.rmtree(draft.path, ignore_errors=True)
    draft.path.mkdir(parents=True)
    try:
        draft.describe(_load_export(source, draft.store))
        draft.path.replace(target)
    finally:
        shutil.rmtree(draft.path, ignore_errors=True)
    return None


def _load_export(source: Path, folder: Path) -> str:
    """Returns the collection's language."""
    store = Store(folder)
    try:
        with gzip.open(source) if source.suffix == ".gz" else source.open("rb") as file:
            store.load_export(cast(IO[bytes], file))
        (format,) = store.values(COLLECTION, KG + "formatVersion", CATALOG)
        check_format(int(format), source)
        return store.values(COLLECTION, DCTERMS + "language", CATALOG)[0]
    except (SyntaxError, ValueError, EOFError, gzip.BadGzipFile) as error:
        cause = "it describes no collection" if isinstance(error, ValueError) else error
        raise InputError(
            f"{source} is not what `kgserver export FILE.nq` writes: {cause}."
            " Load records with `kgserver add`."
        ) from None
    finally:
        store.close()
