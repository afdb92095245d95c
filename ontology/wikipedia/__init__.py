"""Wikipedia's articles as topics, as in De Maio et al., Section 4.1, from a MediaWiki dump."""

from ontology.wikipedia.building import build_wikipedia
from ontology.wikipedia.wikifier import Wikipedia

__all__ = ["Wikipedia", "build_wikipedia"]
