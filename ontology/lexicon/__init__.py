"""Every name by which a text may call a concept, and the keys that their spellings share."""
