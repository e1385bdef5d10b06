"""Trains the tagger and parser, and fits the grammar and the confidence model that ship with them."""
