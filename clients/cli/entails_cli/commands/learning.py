"""The commands that use labelled suites: eval and train."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from entails_api.errors import NotFound
from entails_api.interface import Reasoner
from entails_cli.exits import Exit
from entails_cli.options import (
    FILE,
    NEW_FILE,
    Target,
    add_target_options,
    is_on_command_line,
    json_option,
    kb_option,
    learned_option,
    min_confidence_option,
    model_option,
    strict_option,
    workers_option,
)
from entails_cli.output import print_error, to_single_line, write_json

EXISTING_PATH = click.Path(exists=True, path_type=Path)


@click.command("eval")
@click.argument("files", metavar="SUITE...", nargs=-1, required=True, type=FILE)
@strict_option
@learned_option
@min_confidence_option
@click.option("--with-stored", is_flag=True, help="Let cases that have premises see what is stored too.")
@click.option("--misses", type=click.IntRange(0), default=5, metavar="N", show_default=True, help="To show.")
@click.option("--predictions", type=NEW_FILE, help="Write each prediction here, as JSONL.")
@click.option("--report", type=NEW_FILE, help="Write an HTML page with plots and the misses here.")
@click.option(
    "--min-accuracy", type=click.FloatRange(0, 100), metavar="PERCENT", help="Exit with 1 below it."
)
@workers_option
@json_option
@add_target_options
def evaluate(
    files: tuple[Path, ...],
    strict: bool,
    allow_learned: bool,
    min_confidence: float | None,
    with_stored: bool,
    misses: int,
    predictions: Path | None,
    report: Path | None,
    min_accuracy: float | None,
    workers: int | None,
    as_json: bool,
    target: Target,
) -> Exit:
    """Score labelled claims, questions or triples.

    A suite is JSONL, CSV, TSV, FraCaS XML, NaturalLI's .examples or a BenchIE gold file. Cases that bring
    their own premises need no knowledge base. With --json, each suite gets one line.
    """
    from loky import cpu_count

    from entails.tasks import evaluate as scoring
    from entails_cli import views

    golds = [file for file in files if _is_benchie(file)]
    if predictions and len(files) > 1:
        raise click.UsageError("--predictions takes one suite at a time.")
    if golds and (predictions or report or min_accuracy is not None):
        raise click.UsageError("--predictions, --report and --min-accuracy do not apply to BenchIE.")
    _check_output_directories(predictions, report)
    suites = [scoring.read_suite(file) for file in files if file not in golds]
    evaluations, status = [], Exit.DONE
    with target.open_reasoner(optional=True) as reasoner:
        for gold in golds:
            _score_triples(gold, reasoner, as_json)
        for suite in suites:
            with views.track_item_progress(suite.name) as progress:
                evaluation = scoring.evaluate(
                    suite,
                    reasoner,
                    strict=strict,
                    allow_learned=allow_learned,
                    min_confidence=min_confidence,
                    with_stored=with_stored,
                    workers=workers or cpu_count(),
                    reopen=None if target.server else target.open_embedded,
                    progress=partial(progress, suite.name),
                )
            evaluations.append(evaluation)
            if as_json:
                write_json(evaluation.summary())
            else:
                views.show_evaluation(views.Terminal(), evaluation, misses)
            status = max(
                status, _check_min_accuracy(suite.name, evaluation.figures["accuracy"].value, min_accuracy)
            )
    if predictions:
        scoring.write_predictions(evaluations[0], predictions)
    if report:
        scoring.write_report(evaluations, report)
    return status


@click.command()
@click.argument("files", metavar="SUITE...", nargs=-1, required=True, type=EXISTING_PATH)
@click.option("-o", "--output", type=NEW_FILE, required=True, help="Write the model or the grammar here.")
@click.option(
    "--grammar", is_flag=True, help="Estimate a grammar from a corpus: any files that `load` reads."
)
@click.option(
    "--compare",
    multiple=True,
    type=EXISTING_PATH,
    help="With --grammar, list the rules that it lacks for this text. Repeats.",
)
@click.option(
    "--keep", multiple=True, type=FILE, help="A suite whose right answers must stay right. Repeats."
)
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Train on at most N cases of each suite.")
@click.option("--rounds", type=click.IntRange(1), default=2, show_default=True, help="Of search and fit.")
@workers_option
@json_option
@kb_option
@model_option
def train(
    files: tuple[Path, ...],
    output: Path,
    grammar: bool,
    compare: tuple[Path, ...],
    keep: tuple[Path, ...],
    sample: int | None,
    rounds: int,
    workers: int | None,
    as_json: bool,
    kb: Path | None,
    model: Path | None,
) -> None:
    """Learn a model from labelled suites, or a grammar.

    Training starts from the shipped model, or from --model, and reports on a fifth of each suite that it
    holds back. Give the result to any other command as --model, or a grammar as --grammar-file.
    """
    if grammar:
        if any(map(is_on_command_line, ("keep", "sample", "rounds", "kb", "model"))):
            raise click.UsageError("--keep, --sample, --rounds, --kb and --model do not apply to --grammar.")
        _train_grammar(files, output, compare, as_json)
        return
    if compare:
        raise click.UsageError("--compare needs --grammar.")
    from loky import cpu_count

    from entails.evidence.model import Model
    from entails.tasks.evaluate import read_suite
    from entails.training import train as learn
    from entails_cli import views

    _check_output_directories(output)
    suites, kept = list(map(read_suite, files)), list(map(read_suite, keep))
    target = Target(kb)
    with target.open_embedded() as base, views.track_item_progress("Training") as progress:
        training = learn(
            suites,
            base,
            start=Model.load(model) if model else None,
            keep=kept,
            sample=sample,
            rounds=rounds,
            workers=workers or cpu_count(),
            reopen=target.open_embedded,
            progress=progress,
        )
    training.model.save(output)
    if as_json:
        write_json(training.summary())
    else:
        views.show_training(views.Terminal(), training)
        print(to_single_line(f"Wrote {output}. Use it with --model."))


def _train_grammar(corpus: tuple[Path, ...], output: Path, compare: tuple[Path, ...], as_json: bool) -> None:
    from entails.training.grammar import train_grammar
    from entails_cli import views

    report = train_grammar(corpus, output, compare)
    if as_json:
        write_json(report)
    else:
        views.show_grammar_report(views.Terminal(), report)
        print(to_single_line(f"Wrote {output}. Use it with --grammar-file."))


def _check_min_accuracy(suite: str, correct_share: float | None, min_accuracy: float | None) -> Exit:
    accuracy = 100 * (correct_share or 0)
    if min_accuracy is None or accuracy >= min_accuracy:
        return Exit.DONE
    print_error(f"{suite}: accuracy {accuracy:.1f} is below {min_accuracy:g}")
    return Exit.UNEXPECTED_VERDICT


def _check_output_directories(*outputs: Path | None) -> None:
    """Raise `NotFound` for a missing output directory before the work starts."""
    for output in filter(None, outputs):
        if not output.parent.is_dir():
            raise NotFound(f"cannot write {output}: there is no directory {output.parent}")


def _is_benchie(file: Path) -> bool:
    if not file.is_file():  # Reading from a pipe would consume it.
        return False
    with file.open("rb") as opened:
        return opened.read(256).decode("utf-8-sig", "replace").lstrip().startswith("sent_id:")


def _score_triples(gold: Path, reasoner: Reasoner, as_json: bool) -> None:
    from entails.tasks.evaluate.benchie import evaluate_benchie

    score = evaluate_benchie(gold, reasoner)
    figures = {"precision": score.precision, "recall": score.recall, "F1": score.f1}
    if as_json:
        shares = {name.lower(): value for name, value in figures.items()}
        write_json({"name": gold.stem, "kind": "triples", **asdict(score), **shares})
        return
    counts = f"{score.found:,} of {score.facts:,} facts found, {score.wrong:,} wrong triples"
    print(to_single_line(f"{gold.stem}: {counts}"))
    print(", ".join(f"{name} {100 * value:.1f}" for name, value in figures.items()))
