"""Answering: the search index, ranking, facets and the SPARQL runner."""
