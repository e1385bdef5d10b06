"""The commands. Each parses its arguments, calls the knowledge base and passes the results to a view."""
