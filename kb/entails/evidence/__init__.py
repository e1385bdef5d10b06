"""Edge costs and the evaluation function, and their training."""
