"""Derive labelled claims from real policy sentences by one edit each, for training the gates.

The published sets hold many invalid near copies and few valid ones, although users often ask the latter.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from datasets import sample_items
from documents import read_policy_rows
from entails.evidence.examples import NOT_TRUE, Case
from entails.semantics.reader import read_claims
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse
from splits import get_split

SENTENCE_COUNT = 330
_SENTENCE = re.compile(r"(?:^|(?<=[a-z]\. ))[A-Z](?:[\w,'’-]+ ){6,40}\w+\.(?= [A-Z]|$)", re.MULTILINE)
_SUBSTITUTIONS = {
    "true": (
        "you may>you can|you can>you may|you may>you are allowed to|we may>we can|we can>we are able to|"
        "you must>you have to|you must>you are required to|you must>you need to|shall>must|"
        "do not>don't|does not>doesn't|will not>won't|cannot>can't|may be>might be|"
        "receive>get|obtain>get|purchase>buy|notify>inform|provide>supply|provided>supplied|"
        "additional>extra|prior to>before|such as>like|allow>permit|allows>permits|"
        "allowed>permitted|prohibited>forbidden|remove>take down|ensure>make sure|"
        "terminate>end|modify>change|retain>keep|disclose>reveal|contact>get in touch with|"
        "at any time>whenever needed|in order to>to|"
        "illegal>unlawful|unlawful>illegal|generally>usually|specific>particular|submit>send in"
    ),
    NOT_TRUE: (
        "you may>you must|you can>you must|we may>we must|may be>must be|some>all|before>after|"
        "after>before|public>private|private>public|written>verbal|remove>restore|"
        "account>invoice|accounts>invoices|content>hardware|users>suppliers|information>equipment|"
        "repository>office|email>fax|days>years|law>custom|request>payment|access>sell|use>rent"
    ),
}


def generate_near_copies(data: Path, split: str) -> list[Case]:
    """Return at most one case of each label for a sentence. No benchmark claim is about its document."""
    excluded = {row["file"] for row in read_policy_rows() if row["split"] != "train"}
    sentences = {
        sentence
        for path in (data / "corpora/site-policy").rglob("*.md")
        if path.name not in excluded
        for sentence in _SENTENCE.findall(path.read_text("utf-8"))
        if get_split(sentence) == split
    }
    generator, cases = random.Random(0), []
    for analysis in read_claims(sample_items(sorted(sentences), SENTENCE_COUNT)):
        parse = analysis.parse
        options = {label: [*_substitute_phrases(parse.text, label)] for label in _SUBSTITUTIONS}
        options["false"] = [*_flip_negation(parse)]
        cases += [
            Case((parse.text,), generator.choice(claims), label)
            for label, claims in options.items()
            if claims and (label == "true" or generator.random() < 0.5)
        ]
    return cases


def _substitute_phrases(sentence: str, label: str) -> Iterator[str]:
    for substitution in _SUBSTITUTIONS[label].split("|"):
        phrase, replacement = substitution.split(">")
        claim, count = re.subn(rf"\b{phrase}\b(?! not|['’-])", replacement, sentence, count=1, flags=re.I)
        if count:
            yield claim[0].upper() + claim[1:]


def _flip_negation(parse: Parse) -> Iterator[str]:
    """Yield the sentence with "not" removed from its main verb, or added after that verb's auxiliary."""
    children = parse.children[parse.root]
    negations = [index for index in children if parse.text.startswith(" not ", parse.starts[index] - 1)]
    auxiliaries = [index for index in children if parse.deps[index] in (Dependency.AUX, Dependency.AUXPASS)]
    first = min(auxiliaries, default=parse.root)
    if negations:
        start = parse.starts[negations[0]]
        yield parse.text[:start] + parse.text[start + len("not ") :]
    elif parse.words[first] in ("is", "are", "will", "must", "shall", "should") and not any(
        parse.deps[index] == Dependency.NEG for index in children
    ):
        end = parse.starts[first] + len(parse.words[first])
        yield f"{parse.text[:end]} not{parse.text[end:]}"
