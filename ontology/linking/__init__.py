"""The wikifier: from text to mentions of concepts, and from mentions to topics with relevance degrees."""
