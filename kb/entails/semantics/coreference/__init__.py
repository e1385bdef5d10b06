"""Rule-based coreference for pronouns, definite descriptions and surnames. The rules abstain when in doubt.

A `document` keeps the `mentions` made so far, and `pronouns`, `descriptions` and `names` choose among them.
"""

from collections.abc import Sequence

from entails.semantics.coreference import descriptions, names, pronouns
from entails.semantics.coreference.document import MAX_SENTENCE_TOKENS, TITLE_INDEX, DiscourseState
from entails.semantics.coreference.mentions import PRONOUNS, MentionForm
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse, Referent
from entails.syntax.parser import DEFAULT_PARSER, Parser


def resolve_referents(
    parses: Sequence[Parse], title: str = "", parser: Parser = DEFAULT_PARSER
) -> list[dict[int, Referent]]:
    """Return, for each of a document's consecutive `parses`, the unambiguous referents by token index."""
    document = DiscourseState(parses, title, parser)
    if " " in document.title_text and document.title:
        names.record_name(document, document.title.parse, document.title.head, TITLE_INDEX)
    for sentence_index, parse in enumerate(parses):
        if len(parse.words) <= MAX_SENTENCE_TOKENS:
            _resolve_sentence(document, sentence_index)
    return [
        {
            token: Referent(
                antecedent.parse,
                antecedent.head,
                0 if antecedent.sentence == TITLE_INDEX else sentence_index - antecedent.sentence,
            )
            for token, antecedent in resolved.items()
        }
        for sentence_index, resolved in enumerate(document.resolved)
    ]


def _resolve_sentence(document: DiscourseState, sentence_index: int) -> None:
    parse = document.parses[sentence_index]
    quoted = False
    for token, (norm, tag) in enumerate(zip(parse.norms, parse.tags, strict=True)):
        antecedent = None
        if norm == '"':
            quoted = not quoted
        elif tag == "NNP" and parse.deps[token] not in (Dependency.COMPOUND, Dependency.NMOD):
            names.record_name(document, parse, token, sentence_index)
            antecedent = names.resolve_surname(document, parse, token)
        elif quoted:  # A quotation has a speaker and a setting of its own.
            continue
        elif norm in PRONOUNS and tag.startswith("PRP"):
            antecedent = pronouns.PronounResolver(document, sentence_index, token).find_antecedent()
        elif norm in descriptions.NOUN_TYPES and descriptions.is_bare(parse, token):
            antecedent = descriptions.resolve_description(document, sentence_index, token)
        elif descriptions.is_bare(parse, token):
            antecedent = descriptions.resolve_declared_type(document, sentence_index, token)
        if antecedent and antecedent.form is not MentionForm.OTHER:
            document.resolved[sentence_index][token] = antecedent
