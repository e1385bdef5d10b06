"""The proof checker, which shares no code with the search.

It trusts the reader's trees, WordNet and the tables. The position, polarity, relation and basis of each
step are recomputed from the step's two trees.
"""

from entails.verification.replay import InvalidProof, check_proof

__all__ = ["InvalidProof", "check_proof"]
