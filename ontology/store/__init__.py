"""The Oxigraph store, and the only code that knows the graph's schema."""
