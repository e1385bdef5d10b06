"""What is known of words: compiled WordNet, senses and word classes."""
