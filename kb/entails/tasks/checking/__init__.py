"""The parts of `check`: statements, their claims, and the span of each in the text."""
