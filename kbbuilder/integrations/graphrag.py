"""`KnowledgeBase.ask` as a retriever for neo4j-graphrag."""

import threading

from neo4j import Record

from kbbuilder.api import KnowledgeBase
from kbbuilder.errors import needing_extra
from kbbuilder.integrations.citations import retrieved

with needing_extra("graphrag"):
    from neo4j_graphrag.retrievers.base import Retriever
    from neo4j_graphrag.types import RawSearchResult, RetrieverResultItem


class KbRetriever(Retriever):
    """Gives up to `facts` facts with their sentences, and then up to `top_k` passages."""

    def __init__(self, kb: KnowledgeBase, *, facts: int = 5) -> None:
        # The base class only sets up a driver, and the knowledge base has its own.
        self.kb, self.facts = kb, facts
        self._turn = threading.Lock()

    def get_search_results(self, query_text: str, top_k: int = 8) -> RawSearchResult:
        """Find the facts and the passages that answer a question in plain English."""
        with self._turn:
            answer = self.kb.ask(query_text, limit=top_k)
        found = retrieved(answer, self.facts)
        return RawSearchResult(records=[Record({"text": text, "metadata": metadata}) for text, metadata in found])

    def default_record_formatter(self, record: Record) -> RetrieverResultItem:
        """`GraphRAG` shows its model only the content, so that names the source."""
        text, metadata = record["text"], record["metadata"]
        content = f"From {metadata['source']}: {text}" if metadata["kind"] == "passage" else text
        return RetrieverResultItem(content=content, metadata=metadata)
