"""Measures `ask`, on a knowledge base that it builds or that --kb has from an earlier run.

passages: the share of 2Wiki's questions with every needed passage in the first eight. The baseline is BM25.
untitled: the same when no passage has a title.
news:     the share of 50 plain questions about 150 news stories whose fact comes first.
latency:  on all of the text folder, the rate of questions over that of plain full-text queries for the same words.

Tune with --test hotpot-questions.jsonl and --test news-tuning.txt.
"""

import argparse
import json
import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from asking import latency, news, passages
from pace.timing import documents_in

from kbbuilder import KnowledgeBase
from kbbuilder.records import Document


def measure(kb: KnowledgeBase, method: str, data: Path, test: Path | None) -> dict[str, object]:
    def built(documents: Iterable[Document]) -> KnowledgeBase:
        kb.ingest_documents(documents)
        kb.extract()
        return kb

    def located(folder: Path, default: str) -> Path:
        return test if test and test.is_file() else folder / (test or default)

    if method == "news":
        return news.measure(built(news.stories(data / "news")), located(news.MEASURED.parent, news.MEASURED.name))
    path = located(data / "questions", "2wiki-questions.jsonl")
    questions = passages.lines(path)
    if method == "latency":
        asked = [*(each["question"] for each in questions[:50]), *news.questions(news.MEASURED)]
        return latency.measure(kb if kb.status().documents else built(documents_in(data / "text")), asked)
    own = path.with_name(path.name.replace("questions", "passages"))
    corpus = passages.documents(own if own != path else data / "questions/2wiki-passages.jsonl", method == "passages")
    return {**passages.measure(built(corpus), corpus, questions)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the data folder, or its questions folder")
    parser.add_argument("--method", choices=("passages", "untitled", "news", "latency"), default="passages")
    parser.add_argument("--test", type=Path, help="other questions: a path, or a file's name beside the usual one")
    parser.add_argument("--kb", type=Path, help="a folder to build in and keep. `latency` takes any built one as it is")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    data = options.data if (options.data / "questions").is_dir() else options.data.resolve().parent
    os.environ.pop("NEO4J_URI", None)
    with TemporaryDirectory() as scratch:
        (folder := options.kb or Path(scratch)).mkdir(parents=True, exist_ok=True)
        with KnowledgeBase(folder, workers=options.workers) as kb:
            print(json.dumps({"method": options.method, **measure(kb, options.method, data, options.test)}))


if __name__ == "__main__":
    main()
