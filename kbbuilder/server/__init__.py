"""What kbbuilder fetches and runs on the user's machine: a Neo4j server and a spaCy pipeline."""

from kbbuilder.server.pipelines import spacy_pipeline

__all__ = ["spacy_pipeline"]
