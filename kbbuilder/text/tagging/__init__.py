"""Entity types of the user's own. A slow teacher labels a sample of the documents, and a fast tagger learns from it."""
