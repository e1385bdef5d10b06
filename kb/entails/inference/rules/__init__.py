"""Inference rules: the steps that are not a substitution of one phrase for another."""
