"""The jobs that `KnowledgeBase` does, each put together from rooms that do not know each other."""
