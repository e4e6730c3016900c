"""Lecture slides: a deck's Markdown, filled in from its chapter's stored run, as one HTML file."""
