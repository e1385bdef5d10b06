"""Dependency parses to logical forms and facts."""
