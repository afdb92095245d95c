"""Papers in and out, and the plain text and file handling that every other package shares."""
