"""Runs tasks on batches in other processes, here or on Ray. It knows nothing of what the tasks do with the text."""
