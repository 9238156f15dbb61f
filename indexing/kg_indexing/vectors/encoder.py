"""A sentence encoder on ONNX Runtime: the mean of a transformer's token vectors, at length 1."""

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from kg_indexing.vectors.model import Model
from kg_ontologies.arrays import Floats
from kg_ontologies.errors import UnavailableError

MOST_TOKENS = 256
MOST_CHARACTERS = 20 * MOST_TOKENS


class Encoder:
    def __init__(self, model: Model) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(model.network, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(model.tokenizer))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(MOST_TOKENS)
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.dimensions = len(self.encode("a"))
        except Exception as error:  # both libraries raise bare Exceptions
            raise UnavailableError(f"{model.network} cannot be run as a sentence encoder ({error})") from None

    def encode(self, text: str) -> Floats:
        """One text at a time: in a quantised model, a vector would depend on the rest of its batch."""
        ids = np.array([self._tokenizer.encode(text[:MOST_CHARACTERS]).ids or [0]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        vector = tokens.reshape(-1, tokens.shape[-1]).sum(axis=0)
        return np.asarray(vector / max(np.linalg.norm(vector), 1e-9), np.float32)
