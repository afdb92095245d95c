"""Scoring a library against data that people have labelled."""
