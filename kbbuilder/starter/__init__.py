"""The shipped model that reads English: one pass of a small encoder serves mentions, references and relations."""
