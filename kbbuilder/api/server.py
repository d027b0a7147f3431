"""The methods that run the folder's own Neo4j."""

from pathlib import Path

from kbbuilder.api.folder import Folder, PathLike
from kbbuilder.server import Address
from kbbuilder.usecases.querying.browse import BrowserLink, browser_link, save_browser_files
from kbbuilder.usecases.transfer import dump_and_load
from kbbuilder.usecases.transfer.compact import compact


class Server(Folder):
    @property
    def password_file(self) -> Path:
        """Where the password of the folder's own Neo4j is kept."""
        return self._connection.server.password_file

    def start_server(self) -> Address:
        """Start the folder's own Neo4j and leave it running until `stop_server`."""
        return self._connection.server.start()

    def linger(self) -> bool:
        """If this uses the folder's own Neo4j, let it run on for ten idle minutes. False if that was so already."""
        return self._connection.linger()

    def stop_server(self) -> bool:
        """Returns whether it was running."""
        self.close()
        with self._connection.despite_config():
            return self._connection.server.stop()

    def compact(self) -> int:
        """Rewrite the folder's own Neo4j so that no removed text stays in its files. Returns their size in bytes."""
        return compact(self._connection, self.folder)

    def dump(self, path: PathLike) -> int:
        """Write the graph, config, gazetteer and models to one file and return its size. Neo4j stops meanwhile."""
        return dump_and_load.dump(self._connection, self.folder, Path(path).expanduser().resolve())

    def load(self, path: PathLike, *, force: bool = False) -> None:
        """Restore what `dump` wrote. Only with `force` does it replace a graph, a config or models."""
        dump_and_load.load(self._connection, self.folder, Path(path).expanduser(), force)

    def browse(self) -> BrowserLink:
        """Where Neo4j Browser shows the knowledge base. The folder's own server is left running for it."""
        return browser_link(self._connection)

    def save_browser_files(self, folder: PathLike) -> list[Path]:
        """Write the favourite queries, the style sheet and the guide, which the folder's own server loads by itself."""
        return save_browser_files(Path(folder))
