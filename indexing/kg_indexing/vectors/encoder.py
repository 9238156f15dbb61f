"""A sentence encoder on ONNX Runtime: the mean of a transformer's token vectors, at length 1."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kg_indexing.vectors.model import Model
from kg_ontologies.arrays import Floats
from kg_ontologies.errors import UnavailableError

MOST_TOKENS = 256
MOST_CHARACTERS = 20 * MOST_TOKENS


class Tokens(NamedTuple):
    inputs: dict[str, NDArray[np.int64]]
    shares: Floats
    """Of each token in the mean."""


class Encoder:
    def __init__(self, model: Model, files: TemporaryDirectory[str] | None = None) -> None:
        self._model, self._files = model, files
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(model.network, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(model.tokenizer)
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
            self._inputs = [each.name for each in self._session.get_inputs()]
            bare, framed = self._ids("a"), self._tokenizer.encode("a").ids
            self._opening = framed[: framed.index(bare[0])]
            self._closing = framed[len(self._opening) + len(bare) :]
            self.dimensions: int = len(self.encode("a"))
            self.fingerprint = model.fingerprint()
        except Exception as error:  # both libraries raise bare Exceptions
            raise UnavailableError(f"{model.network} cannot be run as a sentence encoder ({error})") from None

    def __reduce__(self) -> tuple[object, ...]:
        """It travels with its files, as a worker has neither this disk nor a network."""
        return _received, tuple(path.read_bytes() for path in self._model)

    def encode(self, text: str) -> Floats:
        """One text at a time: in a quantised model, a vector would depend on the rest of its batch."""
        ids = self._ids(text)
        return self.pooled(self._framed(ids, [1.0] * len(ids), 1.0))

    def weighted(self, words: Sequence[str], weights: Sequence[float]) -> Tokens:
        """The words are read together, and each counts in the mean by its weight."""
        pieces = [self._ids(word) for word in words[:MOST_TOKENS]]
        spread = [weight for piece, weight in zip(pieces, weights, strict=False) for _ in piece]
        return self._framed([id for piece in pieces for id in piece], spread, 0.0)

    def pooled(self, tokens: Tokens) -> Floats:
        if not len(tokens.shares):
            return np.zeros(self.dimensions, np.float32)
        vector = tokens.shares @ self._session.run(None, tokens.inputs)[0][0]
        return np.asarray(vector / max(np.linalg.norm(vector), 1e-9), np.float32)

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text[:MOST_CHARACTERS], add_special_tokens=False).ids

    def _framed(self, ids: list[int], weights: list[float], frame: float) -> Tokens:
        """`frame` is the weight of the tokens that open and close a text."""
        room = MOST_TOKENS - len(self._opening) - len(self._closing)
        row = np.array([self._opening + ids[:room] + self._closing], np.int64)
        given = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        shares = [frame] * len(self._opening) + weights[:room] + [frame] * len(self._closing)
        return Tokens({name: given[name] for name in self._inputs}, np.array(shares, np.float32))


def _received(*contents: bytes) -> Encoder:
    files = TemporaryDirectory(prefix="kgserver-encoder-")
    model = Model(*(Path(files.name, name) for name in Model._fields))
    for path, content in zip(model, contents, strict=True):
        path.write_bytes(content)
    return Encoder(model, files)
