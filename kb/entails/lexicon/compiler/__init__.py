"""Makes the shipped lexicon from Princeton's WordNet 3.0 files. Needs NLTK and networkx."""
