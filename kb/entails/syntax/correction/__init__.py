"""Deterministic corrections of the network's output: `rules` for arcs, and `names` for proper-noun tags.

`benchmarks/parsing.py --ablate` measures the effect of each one.
"""
