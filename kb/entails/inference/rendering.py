"""Render a derivation as a `Proof`: a sentence for each step, and the cited premises."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.generation import realizer
from entails.index.protocol import PremiseIndex, StoredFact
from entails.index.terms import format_hash_term
from entails.inference.costs import DISPLAY_NAMES, Costs
from entails.inference.derivation import AppliedEdit, Derivation
from entails.inference.edits import Action, Edit, uses_mutation
from entails.inference.learned import LearnedEdge
from entails.inference.mutations import Mutation
from entails.inference.node_tests import is_pronoun
from entails.logic.fact import Fact, Node, NodeType, list_nodes
from entails.logic.relations import Relation
from entails_api.results import Premise, Proof, Step, Verdict

MAX_COPIES = 8
"""How many sources of one sentence a proof cites."""
_READER_MUTATIONS = frozenset(
    [
        Mutation.CLAUSE,
        Mutation.LIKELY_CLAUSE,
        Mutation.REFERENCE,
        Mutation.UNCERTAIN_PARSE,
        Mutation.UNSTATED_QUALIFIER,
    ]
)
_INVISIBLE_ACTIONS = frozenset([Action.TENSE, Action.QUANTIFIER, Action.REORDER])
"""These may change a tree and leave its sentence as it was, and are then not shown."""
_INVERSE_NAMES = {"hypernym": "hyponym", "verb hypernym": "troponym"}
"""Mutations are named for the way from premise to claim, and a proof is read the other way."""
_VERBS = {Action.INSERT: "insert", Action.DELETE: "delete"}
_NORMALIZED_WORDS = {"an": "a"}


def render_proof(
    derivation: Derivation, claim: str, premises: PremiseIndex, costs: Costs, is_root: bool = True
) -> Proof:
    refutes = is_root and not derivation.proves_claim
    steps = (
        [Step(realizer.realize_sentence(derivation.goal), "negation", Relation.NEGATION.value)]
        if refutes
        else []
    )
    cited: list[Premise] = []
    if edge := derivation.learned_edge:
        cited = premises.get_premises(edge.sentences)
        # A learned refutation is one step: the sentences exclude the claim's words.
        steps = [_render_learned_step(edge, cited, Relation.ALTERNATION if refutes else Relation.REVERSE)]
    else:
        steps += _render_steps(derivation, premises, costs)
    if derivation.premise and not edge:
        cited = _collect_citations(derivation.premise, premises)
        steps += _render_reader_steps(derivation.premise.fact, cited[0].text)
        steps = steps or [Step(cited[0].text, "stated", Relation.EQUIVALENT.value)]
    cited += [premise for step in steps for proof in step.proofs for premise in proof.premises]
    verdict = Verdict.FALSE if refutes else Verdict.TRUE
    return Proof(claim, verdict, derivation.basis, derivation.cost, tuple(steps), tuple(dict.fromkeys(cited)))


def _render_learned_step(edge: LearnedEdge, cited: list[Premise], relation: Relation) -> Step:
    return Step(
        " ".join(premise.text for premise in cited),
        Mutation.LEARNED.value,
        relation.value,
        edge.claim_words,
        edge.premise_words,
        edge.cost,
        confidence=edge.confidence,
    )


def _render_steps(derivation: Derivation, premises: PremiseIndex, costs: Costs) -> Iterator[Step]:
    before = ""
    for applied_edit in derivation.iter_applied_edits():
        edit = applied_edit.edit
        if edit.action is Action.ASSUME and edit.mutation in _READER_MUTATIONS:
            continue
        before, after = (
            before or realizer.realize_sentence(applied_edit.before),
            realizer.realize_sentence(applied_edit.after),
        )
        if before == after and edit.action in _INVISIBLE_ACTIONS and not applied_edit.support:
            continue
        # A witness's name says all: "read as: some".
        change = ("", "") if edit.mutation == Mutation.WITNESS else _diff_sentences(before, after)
        cost = costs.compute_cost((edit, *applied_edit.assumptions), derivation.proves_claim)
        proofs = [
            render_proof(part, realizer.realize_sentence(part.goal), premises, costs, False)
            for part in applied_edit.support
        ]
        yield Step(
            after, _get_step_name(applied_edit), applied_edit.relation.value, *change, cost, tuple(proofs)
        )
        before = after


def _get_step_name(applied_edit: AppliedEdit) -> str:
    edit = applied_edit.edit
    name = "instance" if _is_instance(edit) else DISPLAY_NAMES[edit.mutation]
    if edit.action in _VERBS and edit.mutation != Mutation.VOICE:
        name = f"{_VERBS[edit.action]} {name}"
    elif not edit.is_downward:
        name = _INVERSE_NAMES.get(name, name)
    return f"{name}, by default" if uses_mutation(applied_edit.assumptions, Mutation.INHERITANCE) else name


def _is_instance(edit: Edit) -> bool:
    """Return True if a step goes from an individual to a rule that covers it."""
    general = edit.replacement.dual or edit.replacement.operator == "generic"
    return (
        general and edit.action is Action.REPLACE and edit.mutation in (Mutation.QUANTIFIER, Mutation.GENERIC)
    )


def _diff_sentences(before: str, after: str) -> tuple[str, str]:
    """Return `before` and `after` without their common prefix and suffix."""
    old, new = before.split(), after.split()
    for end in (-1, 0):
        while old and new and _normalize_word(old[end]) == _normalize_word(new[end]):
            del old[end], new[end]
    return " ".join(old), " ".join(new)


def _normalize_word(word: str) -> str:
    return _NORMALIZED_WORDS.get(word.lower(), word.lower())


def _render_reader_steps(fact: Fact, text: str) -> Iterator[Step]:
    """Yield the steps from `fact` back to its sentence `text`, restoring resolved pronouns."""
    tree, same = fact.tree, Relation.EQUIVALENT.value
    for word, referent in fact.resolutions:
        if (unresolved := _restore_pronoun(tree, word, referent)) != tree:
            yield Step(realizer.realize_sentence(unresolved), "reference", same, referent, word)
        tree = unresolved
    if fact.origin:
        yield Step(text, f"clause: {fact.origin}", Relation.REVERSE.value)


def _restore_pronoun(tree: Node, word: str, referent: str) -> Node:
    if not tree.alias or tree.text != referent:
        return replace(
            tree, children=tuple(_restore_pronoun(member, word, referent) for member in tree.children)
        )
    pronoun = Node(NodeType.NAME, word.lower(), tree.role, word, form=tree.form, operator="name")
    # A possessive is spelled by its pronoun: "her", and not "her's".
    return (
        replace(pronoun, lemma=tree.alias, pos="p")
        if tree.role == "possessor" and " " not in word
        else pronoun
    )


def _collect_citations(stored: StoredFact, premises: PremiseIndex) -> list[Premise]:
    """Return the sentence of `stored`, its duplicates in other sources, and its antecedents' sentences."""
    earlier = [
        premises.get_preceding_sentence(stored.sentence, distance) for distance in stored.fact.antecedents
    ]
    sentences = [stored.sentence, *_find_duplicates(stored, premises), *earlier]
    return premises.get_premises([sentence for sentence in dict.fromkeys(sentences) if sentence is not None])


def _find_duplicates(stored: StoredFact, premises: PremiseIndex) -> list[int]:
    """Return the ids of identical sentences, unless `stored` has a document-local referent."""
    if any(node.operator == "the" or is_pronoun(node) for node in list_nodes(stored.fact.tree)):
        return []
    first = stored.fact if stored.fact.text_hash else premises.get_facts([stored.sentence])[0][0].fact
    found = premises.match_facts([[[format_hash_term(first.text_hash)]]], MAX_COPIES)[0]
    return [copy.sentence for copy in found if copy.fact.tree == first.tree]
