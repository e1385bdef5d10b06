"""The logic index, which selects a goal's candidate premises.

`term_extraction` gives the terms that a fact is stored under, `queries` the terms that a goal requires, and
`terms` formats both. Together they must find every premise that alignment can reach, and few others.
"""
