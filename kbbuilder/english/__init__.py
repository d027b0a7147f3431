"""The word lists and the rules of English that the starter has not replaced. They read records, and nothing else."""
