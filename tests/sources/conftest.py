import json

import pytest

from kbbuilder.records import Document, Refusal
from kbbuilder.sources import ReadOptions, read


@pytest.fixture
def write(tmp_path):
    """Write bytes, text, or anything else as JSON."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def load():
    """The documents of paths in which nothing may be refused."""

    def load(*paths, **options):
        items = list(read(paths, ReadOptions(**options)))
        assert [item for item in items if isinstance(item, Refusal)] == []
        return [item for item in items if isinstance(item, Document)]

    return load


@pytest.fixture
def refusal():
    """The one refusal that a path gives."""

    def refusal(path, **options):
        (only,) = (item for item in read([path], ReadOptions(**options)) if isinstance(item, Refusal))
        return only

    return refusal
