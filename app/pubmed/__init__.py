"""Getting papers from PubMed."""
