"""Brings the graph into line with the documents: ingest, extract, remove, sync, dry run and predict."""
