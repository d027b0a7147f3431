"""Writes kbbuilder/english/word_vectors.npz, by which `ask` tells that two words mean much the same.

Each whole word that the base encoder knows is encoded alone. The vectors are centred, cut to their principal components
and rounded to bytes. It needs the extra `neural`, and takes about a minute.
"""

import numpy as np
import torch

from kbbuilder.config import TrainingSettings
from kbbuilder.english.word_vectors import TABLE
from kbbuilder.extractors.pretrained import load

DIMENSIONS = 128
BATCH = 512


def main() -> None:
    tokenizer, model = load(TrainingSettings().encoder_model)
    words = sorted(word for word in tokenizer.get_vocab() if word.isascii() and word.isalpha() and len(word) > 1)
    with torch.inference_mode():
        batches = (tokenizer(words[at : at + BATCH], return_tensors="pt") for at in range(0, len(words), BATCH))
        vectors = np.concatenate([model(**batch).last_hidden_state.mean(dim=1).numpy() for batch in batches])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    rounded = np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    np.savez(TABLE, words=np.frombuffer(" ".join(words).encode(), np.uint8), vectors=rounded)


if __name__ == "__main__":
    main()
