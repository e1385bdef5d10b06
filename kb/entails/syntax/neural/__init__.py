"""The tagger and parser: spaCy's `en_core_web_md` architecture, fine-tuned, with a NumPy forward pass.

The results equal those of spaCy's pipeline on the same weights. This implementation embeds each distinct word
once, needs no lock, and reports the probabilities of its decisions.
"""
