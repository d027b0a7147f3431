"""`KnowledgeBase`: everything that kbbuilder does, for Python. Each command is a thin wrapper over one method."""

from kbbuilder.api.correcting import Correcting
from kbbuilder.api.exchange import Exchange
from kbbuilder.api.server import Server
from kbbuilder.api.serving import Serving
from kbbuilder.api.teaching import Teaching


class KnowledgeBase(Correcting, Serving, Exchange, Teaching, Server):
    """A folder with a config and trained models, and the graph that belongs to it.

    The graph is in the server that `login` or NEO4J_URI names, or else in the folder's own Neo4j, which starts at the
    first method that needs it and stops at `close`, at the end of a `with` block, or with the process.
    Changes to kbbuilder.toml and newly trained models are taken up at the next call. Every error is a `KbError`.
    """
