"""The method that opens the knowledge base in a browser."""

from typing import TYPE_CHECKING

from kbbuilder.api.querying import Querying

if TYPE_CHECKING:
    from kbbuilder.usecases.serving.web import Site


class Serving(Querying):
    def serve(self, port: int = 0) -> "Site":
        """Start the explorer in the background, by default on any free port. The result has `url` and `close`."""
        from kbbuilder.usecases.serving.site import serve

        return serve(self._connection, lambda: self._models, self.ask, port)
