"""Where an encoder's files are: in a folder, or fetched once from the Hugging Face hub."""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

from kg_ontologies.errors import UnavailableError

NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
_HUB_NAME = re.compile(r"(?:\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)
PATIENCE = 5
"""Seconds for the hub to answer."""


class Model(NamedTuple):
    network: Path
    tokenizer: Path

    def fingerprint(self) -> int:
        """Of the content: a model that has moved is the same one."""
        return zlib.crc32(self.network.read_bytes()) << 32 | zlib.crc32(self.tokenizer.read_bytes())


def local_model(name: str) -> Model | None:
    """From a folder or the hub's cache, with no network. None if it has to be fetched."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        if model := _in_folder(folder):
            return model
        raise UnavailableError(f"{folder} needs a {TOKENIZER} and a model.onnx")
    if not _HUB_NAME.fullmatch(name):
        raise UnavailableError(f"{name} is neither a folder nor a name on the hub")
    from huggingface_hub.constants import HF_HUB_CACHE  # the function that looks there imports an HTTP client

    cached = Path(HF_HUB_CACHE, "--".join(["models", *name.split("/")]))
    main = cached / "refs" / "main"
    return _in_folder(cached / "snapshots" / main.read_text().strip()) if main.is_file() else None


def _in_folder(folder: Path) -> Model | None:
    network = next((folder / each for each in NETWORKS if (folder / each).is_file()), None)
    return Model(network, folder / TOKENIZER) if network and (folder / TOKENIZER).is_file() else None


def fetch_model(name: str) -> Model:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    def offered(file: str) -> bool:
        """Asked first, because a download would try again and again with no network."""
        try:
            get_hf_file_metadata(hf_hub_url(name, file), timeout=PATIENCE)
        except HfHubHTTPError:
            return False
        return True

    try:
        if network := next(filter(offered, NETWORKS), None):
            return Model(*(Path(hf_hub_download(name, file)) for file in (network, TOKENIZER)))
    except Exception as error:  # the hub's client lets through those of whichever HTTP library it uses
        raise UnavailableError(f"{name} cannot be fetched ({error})") from None
    raise UnavailableError(f"The hub has no ONNX model named {name}")
