"""A fine-tuned encoder as it votes: in ONNX Runtime, on one thread, one sentence at a time.

Integer products take their scale from all that is in a batch, so only alone does a sentence always get the same score.
"""

import gzip
import zlib
from collections.abc import Sequence
from importlib.resources.abc import Traversable

import msgspec
import numpy as np
from numpy.typing import NDArray

from kbbuilder.errors import ModelError
from kbbuilder.extractors.encoder.windows import Pair, windows_of
from kbbuilder.records import Sentence
from kbbuilder.starter.network import open_session

NETWORK_FILE = "encoder.onnx.gz"
TOKENIZER_FILE = "tokenizer.json.gz"
DESCRIPTION_FILE = "encoder.json"
INPUTS = ("ids", "marks", "pools", "shapes")


class Description(msgspec.Struct, frozen=True):
    labels: tuple[str, ...]
    marks: dict[str, int]


class EncoderModel:
    def __init__(self, folder: Traversable) -> None:
        from tokenizers import Tokenizer

        try:
            description = msgspec.json.decode((folder / DESCRIPTION_FILE).read_bytes(), type=Description)
            network, tokenizer = (
                gzip.decompress((folder / name).read_bytes()) for name in (NETWORK_FILE, TOKENIZER_FILE)
            )
        except (OSError, EOFError, zlib.error, msgspec.DecodeError) as error:
            raise ModelError(f"cannot read the encoder in {folder} ({error}); train it again") from error
        self._session = open_session(network)
        self._tokenizer = Tokenizer.from_str(tokenizer.decode())
        self._marks = description.marks
        self.labels = description.labels

    def logits(self, sentence: Sentence, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """(pairs, labels), with NaN for two mentions that are too far apart to be read together."""
        logits = np.full((len(pairs), len(self.labels)), np.nan)
        for window in windows_of(self._tokenizer, self._marks, sentence, pairs):
            [logits[window.places]] = self._session.run(None, {name: getattr(window, name) for name in INPUTS})
        return logits
