"""MORE: word vectors from skip-gram whose loss is weighted by MeSH similarity (Jiang et al.)."""
