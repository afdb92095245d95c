"""The learned ontology in the formats of other tools. Each is streamed, and is the same for the same library."""
