"""Jobs built on the search: choose, check, find, conflicts and evaluate."""
