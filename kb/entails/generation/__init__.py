"""English text from logical forms and from questions."""
