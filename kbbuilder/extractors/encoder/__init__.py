"""A transformer that reads a sentence once and scores all its pairs. It is fine-tuned in torch and votes in ONNX."""

from kbbuilder.extractors.encoder.extractor import EncoderExtractor
from kbbuilder.extractors.encoder.learner import learn

__all__ = ["EncoderExtractor", "learn"]
