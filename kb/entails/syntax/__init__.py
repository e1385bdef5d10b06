"""Sentences to dependency parses. spaCy objects never leave this package."""
