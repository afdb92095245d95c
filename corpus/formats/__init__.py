"""One reader for each format of literature file."""
