"""What kbbuilder fetches and runs on the user's machine: a Neo4j server and a spaCy pipeline."""

from kbbuilder.server.browser import browser_url
from kbbuilder.server.local import SERVER_FOLDER, Address, LocalServer
from kbbuilder.server.pipelines import spacy_pipeline
from kbbuilder.server.supervisor import IDLE_SECONDS

__all__ = ["IDLE_SECONDS", "SERVER_FOLDER", "Address", "LocalServer", "browser_url", "spacy_pipeline"]
