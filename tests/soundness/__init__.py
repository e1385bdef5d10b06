"""Tests that no verdict is wrong: random worlds, the proof checker, and a blind search."""
