"""Extraction of the facts that a sentence's logical form entails.

`clauses` walks the tree. `implications` has what verbs imply, `descriptions` what noun phrases say, and
`circumstances` what follows from a time, a place or a container.
"""
