"""The parts of `find`: a question's frames, the phrases that may fill them, and the proofs that they do."""
