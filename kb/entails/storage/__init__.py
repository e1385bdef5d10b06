"""Sentences, their facts and three indexes over them: SQLite is the record, and FAISS is derived from it."""
