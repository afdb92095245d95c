"""Read-only SPARQL. Oxigraph cannot stop or cap a query, so each runs in a process that can be ended."""
