"""`serve`: the explorer, live on a knowledge base."""
