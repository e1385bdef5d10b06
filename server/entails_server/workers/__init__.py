"""The processes that do the work: their pool in the server, their main loop, and what the two exchange."""
