"""The default extractors, beside BERT-base run once for each ordered pair of mentions, as OpenNRE does.

Both have one thread, their models loaded and no database. The peer's batches are sorted by length, which OpenNRE's are
not, and its classifier is left out. It is timed on a random few of the same arcs, as all would take hours.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pace.timing import arcs_in, parsed_sample, seconds
from threadpoolctl import threadpool_limits

from kbbuilder.records import Arc, Neighbourhood
from kbbuilder.runtime.models import Models

PEER = "google-bert/bert-base-uncased"
SAMPLE_CHARS = 300_000
PEER_ARCS = 64
PEER_BATCH = 16
PEER_PIECES = 128
MARKERS = ("[unused0]", "[unused1]", "[unused2]", "[unused3]")


def ours(models: Models, arcs: Sequence[Arc]) -> int:
    ballots = defaultdict(list)
    for name in models.extractors:
        for ballot in models.vote(name, arcs, Neighbourhood()):
            ballots[ballot.vote.arc].append(ballot)
    return sum(len(models.label(arc, ballots[arc.kb_id])) for arc in arcs)


def marked(arc: Arc, inverse: bool) -> str:
    text, places = arc.quoted()
    markers = MARKERS[2:] + MARKERS[:2] if inverse else MARKERS
    for place, marker in reversed(list(zip(places, markers, strict=True))):
        text = f"{text[:place]} {marker} {text[place:]}"
    return text


def peer_rate(arcs: Sequence[Arc]) -> float:
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(PEER)
    tokenizer.add_tokens(list(MARKERS), special_tokens=True)
    model = AutoModel.from_pretrained(PEER, use_safetensors=True).eval()
    texts = sorted((marked(arc, inverse) for arc in arcs for inverse in (False, True)), key=len)

    def run(texts: list[str]) -> None:
        for start in range(0, len(texts), PEER_BATCH):
            batch = texts[start : start + PEER_BATCH]
            with torch.inference_mode():
                model(**tokenizer(batch, padding=True, truncation=True, max_length=PEER_PIECES, return_tensors="pt"))

    run(texts[:2])
    return len(arcs) / seconds(lambda: run(texts))


def label(text: Path) -> dict[str, float]:
    with TemporaryDirectory() as folder, threadpool_limits(1):
        models = Models(Path(folder))
        arcs = [arc for parsed in parsed_sample(text, models, SAMPLE_CHARS) for arc in arcs_in(parsed)]
        warm_up, timed = arcs[: len(arcs) // 10], arcs[len(arcs) // 10 :]
        ours(models, warm_up)
        rate = len(timed) / seconds(lambda: ours(models, timed))
    theirs = peer_rate(sorted(timed, key=lambda arc: arc.rank)[:PEER_ARCS])
    return {
        "score": round(rate / theirs, 1),
        "arcs_per_second": round(rate),
        "peer": round(theirs, 2),
        "arcs": len(timed),
    }
