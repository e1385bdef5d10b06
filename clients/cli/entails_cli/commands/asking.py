"""The commands that reason: ask, check, find, choose and conflicts."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import click

from entails_api import limits
from entails_api.details import to_details
from entails_api.errors import InvalidInput
from entails_api.interface import Reasoner
from entails_api.results import Answer
from entails_cli import argument_validation
from entails_cli.exits import Exit
from entails_cli.options import (
    Scope,
    Target,
    add_scope_options,
    add_target_options,
    combine_options,
    json_option,
    learned_option,
    min_confidence_option,
    proofs_option,
    resolve_source_names,
    strict_option,
    where_option,
)
from entails_cli.output import print_error, write_json

expect_option = click.option(
    "--expect",
    multiple=True,
    type=click.Choice(["true", "false", "unknown", "conflict"], case_sensitive=False),
    metavar="VERDICT",
    help="Exit with 1 unless every verdict is this: true, false, unknown or conflict. Repeats.",
)
offset_option = click.option("--offset", type=click.IntRange(0), default=0, help="Skip this many.")
details_option = click.option(
    "--details", is_flag=True, help="Print the whole result as a JSON object; --json prints only its array."
)
search_options = combine_options(where_option, strict_option, learned_option)
"""Options that are passed to the `Reasoner` under their own names."""


@click.command()
@click.argument("claim", required=False)
@add_scope_options
@search_options
@click.option("--budget", type=int, help=f"Steps of search.  [default: {limits.DEFAULT_BUDGET}]")
@min_confidence_option
@expect_option
@proofs_option
@json_option
@add_target_options
def ask(
    claim: str | None,
    scope: Scope,
    budget: int | None,
    min_confidence: float | None,
    expect: tuple[str, ...],
    proofs: bool,
    as_json: bool,
    target: Target,
    **options: Any,
) -> Exit:
    """Say whether a claim is true, false or unknown, and prove it.

    Without CLAIM, or with "-", claims are read from standard input, one a line, and each gets one line of
    output; in a terminal you get a prompt. With --premise or --from, no knowledge base is needed.
    """
    if claim is not None:
        limits.check_claim(claim)
        remedy = "`entails check` judges a document, and `ask < FILE` a claim a line"
        argument_validation.reject_file_arguments([claim], remedy)
    with target.open_reasoner(optional=bool(scope.premises)) as reasoner:
        options["sources"] = _resolve_sources(reasoner, scope)
        ask_many: Callable[..., list[Answer]] = partial(
            reasoner.ask_many,
            premises=scope.premises,
            budget=budget,
            min_confidence=min_confidence,
            **options,
        )
        if claim is None and sys.stdin.isatty() and not (as_json or expect):
            from entails_cli.prompt import Prompt

            Prompt(reasoner, ask_many, partial(reasoner.find, **options), scope.premises).run_loop()
            return Exit.DONE

        is_piped = claim in (None, "-")
        show_answer = write_json if as_json else _create_answer_view(proofs or not is_piped, spaced=is_piped)
        answers = _ask_input_lines(ask_many) if is_piped else ask_many([claim or ""])
        return max(_report_answer(answer, show_answer, expect, as_json) for answer in answers)


@click.command()
@click.argument("text", metavar="[FILE|TEXT]", required=False, type=click.Path(readable=False))
@add_scope_options
@search_options
@min_confidence_option
@expect_option
@proofs_option
@json_option
@details_option
@add_target_options
def check(
    text: str | None,
    scope: Scope,
    expect: tuple[str, ...],
    proofs: bool,
    as_json: bool,
    details: bool,
    target: Target,
    **options: Any,
) -> Exit:
    """Split a document into claims, and verify each.

    The document is a file, the text itself, or standard input. `--expect true` fails unless every claim is
    verified; `--expect true --expect unknown` fails only on a refuted one.
    """
    from entails_cli.inputs import read_document

    text = read_document(text)
    with target.open_reasoner(optional=bool(scope.premises)) as reasoner:
        result = reasoner.check(text, scope.premises, _resolve_sources(reasoner, scope), **options)
    if as_json or details:
        write_json(to_details(result) if details else result)
    else:
        from entails_cli import views

        views.show_check(views.Terminal(), text, result, proofs)
    if expect and not result:
        print_error("the document makes no claim, so none has the expected verdict")
        return Exit.UNEXPECTED_VERDICT
    return max((_check_expected_verdict(claim.answer, expect) for claim in result), default=Exit.DONE)


@click.command()
@click.argument("question")
@add_scope_options
@search_options
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="At most this many.")
@offset_option
@proofs_option
@json_option
@details_option
@add_target_options
def find(
    question: str, scope: Scope, proofs: bool, as_json: bool, details: bool, target: Target, **options: Any
) -> None:
    """Answer an open question: who, what, when, how long."""
    with target.open_reasoner(optional=bool(scope.premises)) as reasoner:
        result = reasoner.find(question, scope.premises, _resolve_sources(reasoner, scope), **options)
    if as_json or details:
        write_json(to_details(result) if details else result)
        return
    from entails_cli import views

    terminal = views.Terminal()
    views.show_matches(terminal, result, options["offset"], proofs)
    views.show_next_page(terminal, len(result), options["limit"], options["offset"])


@click.command()
@click.argument("question")
@click.argument("options", metavar="OPTION...", nargs=-1, required=True)
@add_scope_options
@learned_option
@json_option
@add_target_options
def choose(
    question: str, options: tuple[str, ...], scope: Scope, allow_learned: bool, as_json: bool, target: Target
) -> None:
    """Rank the options of a multiple-choice question."""
    with target.open_reasoner(optional=bool(scope.premises)) as reasoner:
        sources = _resolve_sources(reasoner, scope)
        choice = reasoner.choose(question, options, scope.premises, sources, allow_learned=allow_learned)
    if as_json:
        write_json(choice)
        return
    from entails_cli import views

    views.show_choice(views.Terminal(), choice)


@click.command()
@click.option("--source", metavar="NAME", help="Only this source against the rest.")
@click.option("--exceptions", is_flag=True, help="Also list exceptions to generics.")
@learned_option
@click.option("--limit", type=click.IntRange(1), help="At most this many.")
@offset_option
@click.option("--expect", type=click.Choice(["none"]), help="Exit with 1 if there is a contradiction.")
@proofs_option
@json_option
@add_target_options
def conflicts(
    source: str | None, expect: str | None, proofs: bool, as_json: bool, target: Target, **options: Any
) -> Exit:
    """List stored sentences that contradict each other."""
    with target.open_reasoner() as reasoner:
        if source is not None:
            source, *others = resolve_source_names(reasoner, [source])
            if others:
                raise InvalidInput(f"--source takes one source, and that directory has {len(others) + 1}")
        _warn_if_incomplete(reasoner)
        pairs = reasoner.conflicts(source, **options)
    if as_json:
        write_json(pairs)
    else:
        from entails_cli import views

        terminal = views.Terminal()
        views.show_conflicts(terminal, pairs, proofs)
        views.show_next_page(terminal, len(pairs), options["limit"], options["offset"])
    has_contradiction = any(pair.kind == "contradiction" for pair in pairs)
    return Exit.UNEXPECTED_VERDICT if expect and has_contradiction else Exit.DONE


def _resolve_sources(reasoner: Reasoner, scope: Scope) -> list[str] | None:
    """Return the `sources` argument for `scope`, and warn if stored sources are searched but incomplete."""
    if scope.premises_only:
        return []
    _warn_if_incomplete(reasoner)
    return resolve_source_names(reasoner, scope.names) if scope.names else None


def _warn_if_incomplete(reasoner: Reasoner) -> None:
    if source_count := reasoner.stats().incomplete_sources:
        subject = "1 source is" if source_count == 1 else f"{source_count:,} sources are"
        print_error(f"warning: {subject} not fully loaded, so answers may change; see `entails sources`")


def _ask_input_lines(ask_many: Callable[[Sequence[str]], list[Answer]]) -> Iterator[Answer]:
    """Yield an answer for each non-blank line of standard input. An error names its line number."""
    from entails_cli.inputs import read_line_batches

    line_count = claim_count = 0
    for lines in read_line_batches():
        claims = {number: line.strip() for number, line in enumerate(lines, line_count + 1) if line.strip()}
        line_count += len(lines)
        claim_count += len(claims)
        for number, answer in zip(claims, ask_many(list(claims.values())) if claims else (), strict=True):
            yield replace(answer, error=f"line {number}: {answer.error}") if answer.error else answer
    if not claim_count:
        raise InvalidInput("no claim was given, as an argument or on standard input")


def _create_answer_view(proofs: bool, spaced: bool) -> Callable[[Answer], None]:
    from entails_cli import views

    terminal = views.Terminal()

    def show_answer(answer: Answer) -> None:
        views.show_verdict(terminal, answer)
        if not proofs:
            return
        views.show_justification(terminal, answer)
        if answer.verdict == "unknown" and (hint := argument_validation.get_command_hint(answer.claim)):
            terminal.print_line(hint, margin="  ")
        if spaced:
            terminal.print_line()

    return show_answer


def _report_answer(
    answer: Answer, show_answer: Callable[[Answer], None], expect: Sequence[str], as_json: bool
) -> Exit:
    if not answer.error:
        show_answer(answer)
        return _check_expected_verdict(answer, expect)
    print_error(answer.error)
    if as_json:
        write_json({"error": answer.error})
    return Exit.BAD_INPUT


def _check_expected_verdict(answer: Answer, expect: Sequence[str]) -> Exit:
    if not expect or answer.verdict in expect:
        return Exit.DONE
    print_error(f"expected {' or '.join(expect)}, got {answer.verdict}: {answer.claim}")
    return Exit.UNEXPECTED_VERDICT
