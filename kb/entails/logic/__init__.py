"""Natural logic: relations, operators and the fact tree. Pure, with no I/O but its own tables."""
