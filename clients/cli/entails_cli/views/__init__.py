"""Human-readable terminal output for each result type."""

from entails_cli.views.check import show_check
from entails_cli.views.figures import show_evaluation, show_grammar_report, show_training
from entails_cli.views.progress import track_item_progress, track_load_progress
from entails_cli.views.proofs import show_justification, show_verdict
from entails_cli.views.store import format_location, show_report, show_sources, show_stats
from entails_cli.views.tasks import (
    show_analysis,
    show_choice,
    show_clauses,
    show_conflicts,
    show_matches,
    show_next_page,
)
from entails_cli.views.terminal import Terminal, format_count, shorten_source_name

__all__ = [
    "Terminal",
    "format_count",
    "format_location",
    "shorten_source_name",
    "show_analysis",
    "show_check",
    "show_choice",
    "show_clauses",
    "show_conflicts",
    "show_evaluation",
    "show_grammar_report",
    "show_justification",
    "show_matches",
    "show_next_page",
    "show_report",
    "show_sources",
    "show_stats",
    "show_training",
    "show_verdict",
    "track_item_progress",
    "track_load_progress",
]
