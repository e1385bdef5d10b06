"""Alignment of a goal with one premise, by the monotonicity calculus."""
