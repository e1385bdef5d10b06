"""Semantic composition: convert a dependency parse to one logical form.

`clauses` composes whole clauses from `verb_phrases` and `noun_phrases`, which use the other modules. All
share a `state.CompositionState`, which records the consumed tokens. Imports point only downward: a rule that
needs an enclosing kind of phrase calls the state, and `composer.Composer` binds those calls.
"""
