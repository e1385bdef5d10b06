"""The modality of a clause, whether an auxiliary ("may") or a predicate ("is allowed to") expresses it."""

from enum import StrEnum

from entails.entailment.alignment import CUES, AnalyzedSentence
from entails.syntax.labels import Dependency


class Modality(StrEnum):
    FACT = "fact"
    FUTURE = "future"
    POSSIBILITY = "possibility"
    OBLIGATION = "obligation"


class Force(StrEnum):
    """A modality with its negation: the corners of the deontic square of opposition."""

    REQUIRED = "required"
    PERMITTED = "permitted"
    PROHIBITED = "prohibited"
    EXEMPT = "exempt"


_AUXILIARY_MODALITIES = (Modality.POSSIBILITY, Modality.OBLIGATION, Modality.FUTURE)
_OPPOSED_FORCES = (
    {Force.REQUIRED, Force.PROHIBITED},
    {Force.PERMITTED, Force.PROHIBITED},
    {Force.REQUIRED, Force.EXEMPT},
)


def get_modality(sentence: AnalyzedSentence, verb: int) -> Modality:
    verb = _find_modal_head(sentence, verb)
    if verb in sentence.modal_predicates:
        is_duty = sentence.parse.lemmas[verb] in CUES["obligation verb"]
        return Modality.OBLIGATION if is_duty else Modality.POSSIBILITY
    auxiliaries = {sentence.parse.norms[child] for child in sentence.list_children(verb, Dependency.AUX)}
    return next((name for name in _AUXILIARY_MODALITIES if auxiliaries & CUES[name]), Modality.FACT)


def is_clause_negated(sentence: AnalyzedSentence, verb: int) -> bool:
    """Return True if an odd number of negations apply to `verb` and to the predicate of its modality."""
    clause = [verb, *_list_modal_chain(sentence, verb)]
    if sentence.parse.deps[clause[-1]] == Dependency.ACOMP:  # "is not able to"
        clause.append(sentence.parse.heads[clause[-1]])
    return sum(map(sentence.is_negated, clause)) % 2 == 1


def get_force(sentence: AnalyzedSentence, verb: int) -> Force | None:
    """Return the force of the clause of `verb`, or None if it states a fact."""
    modality, head = get_modality(sentence, verb), _find_modal_head(sentence, verb)
    if modality not in (Modality.POSSIBILITY, Modality.OBLIGATION):
        return None
    if not is_clause_negated(sentence, verb):
        return Force.REQUIRED if modality is Modality.OBLIGATION else Force.PERMITTED
    denies_duty = modality is Modality.OBLIGATION and head in sentence.modal_predicates
    return Force.EXEMPT if denies_duty and not sentence.is_negated(verb) else Force.PROHIBITED


def compare_forces(stated: Force, claimed: Force) -> str:
    """Return "equal", "opposed" or "changed"."""
    return "equal" if stated is claimed else "opposed" if {stated, claimed} in _OPPOSED_FORCES else "changed"


def _find_modal_head(sentence: AnalyzedSentence, verb: int) -> int:
    return [verb, *_list_modal_chain(sentence, verb)][-1]


def _list_modal_chain(sentence: AnalyzedSentence, verb: int) -> list[int]:
    """Return the words from which `verb` inherits its modality: its first conjunct and modal predicates."""
    parse, chain = sentence.parse, []
    for token in sentence.list_ancestors(verb)[:-1]:
        head = parse.heads[token]
        is_bare_conjunct = parse.deps[token] == Dependency.CONJ and not sentence.list_children(
            token, Dependency.AUX, Dependency.AUXPASS, Dependency.NSUBJ
        )
        is_complement = parse.deps[token] == Dependency.XCOMP and head in sentence.modal_predicates
        if not (is_bare_conjunct or is_complement):
            break
        chain.append(head)
    return chain
