"""`KnowledgeBase.ask` as a LangChain retriever."""

import asyncio
import threading

from pydantic import Field, PrivateAttr

from kbbuilder.api import KnowledgeBase
from kbbuilder.errors import needing_extra
from kbbuilder.integrations.citations import retrieved

with needing_extra("langchain"):
    from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever


class KbRetriever(BaseRetriever):
    """Gives up to `facts` facts with their sentences, and then up to `k` passages."""

    kb: KnowledgeBase
    k: int = Field(default=8, ge=1)
    facts: int = Field(default=5, ge=0)
    _turn: threading.Lock = PrivateAttr(default_factory=threading.Lock)
    """`batch` and `ainvoke` call from several threads."""

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, k: int | None = None
    ) -> list[Document]:
        with self._turn:
            answer = self.kb.ask(query, limit=self.k if k is None else k)
        return [Document(text, metadata=metadata) for text, metadata in retrieved(answer, self.facts)]

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, k: int | None = None
    ) -> list[Document]:
        return await asyncio.to_thread(self._get_relevant_documents, query, run_manager=run_manager.get_sync(), k=k)
