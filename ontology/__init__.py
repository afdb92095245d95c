"""The knowledge graph: ontologies, links, the fuzzy concept lattice and the store that holds them."""
