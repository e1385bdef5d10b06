"""Parser-free rendering of list items, table cells, labels and imperatives as sentences."""
