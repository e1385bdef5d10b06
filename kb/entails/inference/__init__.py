"""From a claim to its proofs."""
