"""One reader for each format of ontology file."""
