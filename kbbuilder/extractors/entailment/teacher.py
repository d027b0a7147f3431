"""An NLI cross-encoder, and the answers that it has given before.

The model loads only when a question is new, so retraining on the same text needs neither torch nor a network.
"""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from kbbuilder.errors import ModelError
from kbbuilder.extractors import pretrained
from kbbuilder.records import digest

Question = tuple[str, str]
"""A premise and a hypothesis."""

ANSWERS = Path(".entailment", "answers.sqlite")
"""Where the answers are kept, in the folder of models. It holds hashes and scores, and no text."""
_BATCH = 48
_MAX_TOKENS = 256
_PATIENCE_SECONDS = 60

log = logging.getLogger(__name__)


class Teacher:
    def __init__(self, model: str, models: Path) -> None:
        """`model` is a folder, or a name on Hugging Face with any `@revision`."""
        self._name = model
        self._file = models / ANSWERS
        files = sorted(Path(model).glob("*.safetensors"))
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        self._identity = model, stamps or pretrained.commit_of(model, pretrained.ENTAILMENT)

    def ask(self, questions: Sequence[Question]) -> list[float]:
        """For each question, the log-odds that its premise entails its hypothesis."""
        keys = {question: digest(self._identity, question) for question in questions}
        answers: dict[Question, float] = {}
        with self._memory() as memory:
            for question, key in keys.items():
                if row := memory.execute("SELECT score FROM answers WHERE question = ?", (key,)).fetchone():
                    answers[question] = row[0]
            for batch in self._answer(sorted(keys.keys() - answers.keys())):
                answers |= batch
                with memory:
                    rows = [(keys[question], score) for question, score in batch.items()]
                    memory.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", rows)
        return [answers[question] for question in questions]

    @contextmanager
    def _memory(self) -> Iterator[sqlite3.Connection]:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._file, timeout=_PATIENCE_SECONDS)) as memory:
                memory.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, score REAL)")
                yield memory
        except sqlite3.Error as error:
            raise ModelError(f"cannot use {self._file}: {error}. It is only a cache, so you can delete it") from error

    def _answer(self, questions: Sequence[Question]) -> Iterator[dict[Question, float]]:
        """Batches questions of like length, so that little time goes on padding."""
        if not questions:
            return
        tokenizer, model, entailment = self._model
        import torch

        def encode(batch: Sequence[Question], **options: Any) -> Any:
            return tokenizer(*map(list, zip(*batch, strict=True)), truncation=True, max_length=_MAX_TOKENS, **options)

        by_length = sorted(zip(map(len, encode(questions)["input_ids"]), questions, strict=True))
        for _, alike in groupby(by_length, key=lambda each: each[0].bit_length()):
            pending = [question for _, question in alike]
            for start in range(0, len(pending), _BATCH):
                batch = pending[start : start + _BATCH]
                with torch.inference_mode():
                    logits = model(**encode(batch, padding=True, return_tensors="pt").to(model.device)).logits
                scores = logits.double().softmax(dim=1)[:, entailment].logit(eps=1e-9).tolist()
                yield {question: round(score, 1) for question, score in zip(batch, scores, strict=True)}

    @cached_property
    def _model(self) -> tuple[Any, Any, int]:
        """The tokenizer, the model, and which of its outputs means entailment."""
        pretrained.require_neural("learning from templates")
        log.info("Loading %s", self._name)
        tokenizer, model = pretrained.load(self._name, pretrained.ENTAILMENT)
        entailment = self._entailment_among(model.config.id2label)
        for module in model.modules():
            if type(module).__name__ == "DisentangledSelfAttention" and hasattr(module, "pos_ebd_size"):
                module.register_forward_pre_hook(_keep_near_positions, with_kwargs=True)
        return tokenizer, model.to(pretrained.device()), entailment

    def _entailment_among(self, labels: dict[int, str]) -> int:
        for place, label in labels.items():
            if label.lower().startswith("entail"):
                return int(place)
        raise ModelError(
            f"training.entailment_model = {self._name!r} is not an NLI model: none of its labels"
            f" ({', '.join(list(labels.values())[:5])}) is entailment"
        )


def _keep_near_positions(attention: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """DeBERTa scores each token against 512 relative positions, which is half its time on a short text.

    Only those within the text's length are ever looked up, so leaving out the rest changes no answer.
    """
    positions = options["rel_embeddings"]
    middle = len(positions) // 2
    reach = attention.pos_ebd_size = min(arguments[0].shape[1], middle)
    return arguments, options | {"rel_embeddings": positions[middle - reach : middle + reach]}
