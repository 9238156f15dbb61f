"""An `Ontology` on disk: its arrays in one file, its texts in another."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from kg_ontologies.arrays import Rows
from kg_ontologies.errors import StorageError
from kg_ontologies.ontology import Concept, Ontology


def save(ontology: Ontology, folder: Path) -> None:
    arrays: dict[str, Any] = {}
    texts = {}
    for field in fields(ontology):
        value = getattr(ontology, field.name)
        if isinstance(value, Rows):
            arrays[f"{field.name}.starts"], arrays[f"{field.name}.values"] = value
        elif isinstance(value, np.ndarray):
            arrays[field.name] = value
        else:
            texts[field.name] = value
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / "ontology.npz", **arrays)
    (folder / "ontology.json").write_text(json.dumps(texts, default=asdict), encoding="ascii")


def load(folder: Path) -> Ontology:
    try:
        values = json.loads((folder / "ontology.json").read_bytes())
        with np.load(folder / "ontology.npz") as arrays:
            for field in fields(Ontology):
                if field.type is Rows:
                    values[field.name] = Rows(arrays[f"{field.name}.starts"], arrays[f"{field.name}.values"])
                elif field.type == list[Concept]:
                    values[field.name] = [Concept(**concept) for concept in values[field.name]]
                elif field.name not in values:
                    values[field.name] = arrays[field.name]
        return Ontology(**values)
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile) as error:
        raise StorageError(
            f"The compiled ontology in {folder} cannot be read ({error}). Run `kgserver reindex`."
        ) from error
