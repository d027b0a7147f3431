"""The link that opens Neo4j Browser on a knowledge base."""

from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from kbbuilder.errors import UsageError
from kbbuilder.runtime.connection import Connection
from kbbuilder.server import browser_url
from kbbuilder.server.browser import browser_files, browser_query


class BrowserLink(msgspec.Struct, frozen=True):
    url: str
    username: str
    password_file: str | None
    """Where the local server's password is. It is never in the link."""


def browser_link(connection: Connection) -> BrowserLink:
    """The local server shows the guide. Another has none, so its link brings a first query."""
    connection.database()
    if login := connection.remote:
        url = browser_url(_default_http(login.uri), login.uri, login.username, browser_query("best_facts"))
        return BrowserLink(url, login.username, None)
    address = connection.server.start()
    url = browser_url(address.http, address.uri, address.username)
    return BrowserLink(url, address.username, str(connection.server.password_file))


def save_browser_files(folder: Path) -> list[Path]:
    """For a Browser that another server provides. A file that is there with other content is never overwritten."""
    contents = {folder / name: content for name, content in browser_files().items()}
    try:
        for path, content in contents.items():
            if path.exists() and path.read_bytes() != content:
                raise UsageError(f"{path} exists and differs from kbbuilder's; move it, or name another folder")
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            path.write_bytes(content)
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from error
    return list(contents)


def _default_http(uri: str) -> str:
    """Where a server with Neo4j's default ports serves Browser.

    >>> _default_http("bolt://localhost:7687"), _default_http("neo4j+s://[::1]")
    ('http://localhost:7474', 'https://[::1]:7473')
    """
    parts = urlsplit(uri)
    host = f"[{parts.hostname}]" if ":" in (parts.hostname or "") else parts.hostname
    return f"https://{host}:7473" if "+s" in parts.scheme else f"http://{host}:7474"
