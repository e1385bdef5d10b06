"""The differences between a premise and a claim that no fitted score may override."""

from entails.evidence.linear import Features
from entails_api.results import Verdict

_UNASSERTED = ("inside condition", "condition dropped", "restriction dropped", "inside attitude")
"""The premise does not assert the clause that the claim repeats."""
VETOES = {
    Verdict.TRUE: (
        *_UNASSERTED,
        "restrictor dropped",
        "hedge on predicate dropped",
        "option made a duty",
        "comparative made absolute",
        "pronoun given another referent",
        "name missing",
        "named subject replaced",
        "unknown word missing",
        "number violated",
        "number absent",
        "number near",
        "range violated",
    ),
    Verdict.FALSE: (
        *_UNASSERTED,
        "pronoun given another referent",
        "denial of another subject",
        "affirmative not entailed",
    ),
}
_LABELS = {Verdict.TRUE: "entailment", Verdict.FALSE: "contradiction"}
_MIN_PROPOSAL = 0.5
"""A verdict to which the classifier gives a lower probability needs one of `_LICENSES`."""
_LICENSES = {
    Verdict.TRUE: ("range satisfied", "insertion down", "premise broader down", "disjunct inserted up"),
    Verdict.FALSE: ("range violated", "number violated"),
}
"""Valid inferences that classifiers miss."""


def list_vetoes(features: Features, verdict: Verdict) -> list[str]:
    """Return the names of the pair's `features` that forbid a learned `verdict`."""
    vetoes = [name for name in VETOES[verdict] if name in features]
    proposal = features.get(f"large {_LABELS[verdict]}", 1.0)
    has_same_sign = "negation added" not in features and "negation dropped" not in features
    is_licensed = has_same_sign and any(name in features for name in _LICENSES[verdict])
    if proposal < _MIN_PROPOSAL and not is_licensed:
        vetoes.append("not proposed")
    return vetoes
