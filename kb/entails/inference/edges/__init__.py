"""Relations between words and phrases, from WordNet, from tables and from the text."""
