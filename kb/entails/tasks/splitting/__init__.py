"""The parts of `split`: candidate generation, ranking, and the round-trip check."""
