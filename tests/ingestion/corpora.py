"""Text for loading, and ways to compare what came of it."""

import itertools

NOUNS = "farmer sailor teacher painter doctor baker singer miner judge pilot nurse poet".split()  # noqa: SIM905
VERBS = "saw met helped followed praised visited hired thanked".split()  # noqa: SIM905


def make_sentences(count):
    """All different, but for every fiftieth, which repeats the first."""
    made = [f"A {who} {did} a {whom}." for who, did, whom in itertools.product(NOUNS, VERBS, NOUNS)][:count]
    return [made[0] if number % 50 == 0 else sentence for number, sentence in enumerate(made)]


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def read_contents(kb):
    """Every fact with its citation and its place in its document, free of ids."""
    with kb.view() as view:
        stored = list(view.scan_facts())
        cited = view.get_premises([fact.sentence for fact in stored])
    return [(premise, s.sentence - s.document, s.fact) for premise, s in zip(cited, stored, strict=True)]


def read_texts(kb):
    return list(dict.fromkeys(premise.text for premise, _, _ in read_contents(kb)))
