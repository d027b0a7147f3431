"""A knowledge base as other programs expect it. Each module needs the extra of its name."""
