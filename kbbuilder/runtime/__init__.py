"""What every job shares: the loaded models, the connection, the worker pool, the run log and progress."""
