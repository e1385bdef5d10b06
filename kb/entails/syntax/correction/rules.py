"""Rules that correct ill-formed trees. Each takes a token and its head, and edits the parse in place."""

from collections.abc import Callable, Mapping, Sequence

from entails.syntax.labels import AUXILIARIES, Dependency
from entails.syntax.parse import Parse
from entails.syntax.queries import (
    compute_lemma,
    find_child,
    find_left_edge,
    get_norm,
    get_tag,
    has_child,
    is_verb,
)
from entails.syntax.word_classes import CLASSES, get_noun_tag, get_tag_costs

type Rule = Callable[[Parse, int, int], None]

_NOMINAL_SUBJECTS = (Dependency.NSUBJ, Dependency.NSUBJPASS)


def reattach_second_subject(parse: Parse, subject: int, verb: int) -> None:
    """Make a second `subject` of `verb` a conjunct or an appositive."""
    first = find_child(parse, verb, _NOMINAL_SUBJECTS)
    if first is None or not first < subject < verb or parse.tags[first][0] not in "NPC":
        return
    previous = find_left_edge(parse, subject) - 1
    if get_tag(parse, previous) == "CC":
        conjunct = first if parse.heads[previous] == verb else parse.heads[previous]
        if conjunct < previous:
            _attach_token(parse, previous, conjunct, Dependency.CC)
            _attach_token(parse, subject, conjunct, Dependency.CONJ)
    elif get_norm(parse, previous) != ",":
        if previous == first and parse.tags[subject] == "NNP":  # "the infant Caligula"
            _attach_token(parse, subject, first, Dependency.APPOS)
    elif parse.norms[first] in CLASSES["adverbial"]:
        parse.deps[first] = Dependency.NPADVMOD
    elif get_norm(parse, parse.get_subtree(subject)[-1] + 1) == ",":
        _attach_token(parse, subject, first, Dependency.APPOS)


def reattach_second_object(parse: Parse, noun: int, verb: int) -> None:
    """Make an object `noun` after a comma a conjunct of the first object, or else leave it unlabelled."""
    start = find_left_edge(parse, noun)
    complements = [
        child
        for child in parse.children[verb]
        if verb < child < start and parse.deps[child] in (Dependency.DOBJ, Dependency.PREP)
    ]
    if not complements or parse.norms[start - 1] != "," or parse.norms[complements[0] - 1] == ",":
        return
    first, conjuncts = complements[0], (Dependency.CONJ,)
    continues_list = has_child(parse, noun, conjuncts) and not has_child(parse, first, conjuncts)
    if parse.deps[first] == Dependency.DOBJ and continues_list:
        _attach_token(parse, noun, first, Dependency.CONJ)
    elif parse.deps[noun] == Dependency.DOBJ:
        parse.deps[noun] = Dependency.DEP


def retag_untensed_verb(parse: Parse, _: int, verb: int) -> None:
    """Give a finite tag to a `verb` that heads a finite clause with a subject and no auxiliary."""
    if parse.tags[verb] not in ("VB", "VBN") or has_child(parse, verb, AUXILIARIES):
        return
    if parse.deps[verb] in (Dependency.ROOT, Dependency.RELCL) or has_child(parse, verb, (Dependency.MARK,)):
        parse.tags[verb] = "VBP" if parse.tags[verb] == "VB" else "VBD"


def retag_nominal_predicate(parse: Parse, subject: int, root: int) -> None:
    """Give a verb tag to a noun-tagged `root` that the parser gave a `subject`: "Large orders ship free"."""
    tags = {"NN": ("VB", "VBP"), "NNS": ("VBZ", "VBZ")}.get(parse.tags[root])
    if tags and subject < root == parse.root and tags[0] in get_tag_costs(parse.norms[root]):
        parse.tags[root] = tags[1]


def retag_verbal_compound(parse: Parse, token: int, _: int) -> None:
    """Give a noun tag to a verb-tagged `token` that the parser made a compound: "leave requests"."""
    if parse.tags[token] in ("VB", "VBP", "VBZ") and (tag := get_noun_tag(parse.norms[token])):
        parse.tags[token] = tag


def relabel_predicate_name(parse: Parse, token: int, _: int) -> None:
    """Make a proper noun that the parser labelled as a predicate adjective a predicate nominal."""
    if parse.tags[token] == "NNP":
        parse.deps[token] = Dependency.ATTR


def relabel_embedded_question(parse: Parse, clause: int, verb: int) -> None:
    """Make the "if" `clause` directly after "ask" or "wonder" a complement, not a condition."""
    is_adjacent = get_norm(parse, verb + 1) == "if" and parse.heads[verb + 1] == clause
    if is_adjacent and compute_lemma(parse, verb) in CLASSES["takes question"]:
        parse.deps[clause] = Dependency.CCOMP


def reattach_measure_preposition(parse: Parse, preposition: int, head: int) -> None:
    """Attach "per" to the adjacent quantity, and a range's "from" to the head of its "through" or "until"."""
    word, previous = parse.norms[preposition], preposition - 1
    if word == "per" and head < previous and is_verb(parse, head) and parse.tags[previous] == "CD":
        _attach_token(parse, preposition, previous, Dependency.PREP)
    elif word == "from":
        end = parse.get_subtree(preposition)[-1] + 1
        is_range = get_norm(parse, end) in ("through", "until") and parse.deps[end] == Dependency.PREP
        if is_range and parse.heads[end] < head < preposition:
            _attach_token(parse, preposition, parse.heads[end], Dependency.PREP)


def convert_adjectival_passive(parse: Parse, copula: int, adjective: int) -> None:
    """Make the passive auxiliary of an adjective-tagged root its copula: "The door is not closed"."""
    is_adjective = parse.tags[adjective] == "JJ" and not has_child(parse, adjective, (Dependency.AGENT,))
    if adjective != parse.root or not is_adjective or parse.norms[copula] not in ("is", "are"):
        return
    for child in list(parse.children[adjective]):
        label = Dependency.NSUBJ if parse.deps[child] == Dependency.NSUBJPASS else parse.deps[child]
        parse.heads[child], parse.deps[child] = copula, label
    parse.heads[adjective], parse.deps[adjective] = copula, Dependency.ACOMP
    parse.root, parse.deps[copula] = copula, Dependency.ROOT
    parse.rebuild_children()


def relabel_subject_to(parse: Parse, token: int, _: int) -> None:
    """Make ", subject to approval" a condition. As a conjoined verb, it could be dropped from a proof."""
    if parse.norms[token - 1 : token + 2] == [",", "subject", "to"] and parse.tags[token].startswith("VB"):
        parse.tags[token], parse.deps[token] = "JJ", Dependency.ADVCL


def reattach_conjoined_adverb(parse: Parse, adverb: int, verb: int) -> None:
    """Move "and elsewhere" from `verb` to the preceding phrase: "guests from Spain and elsewhere arrive"."""
    coordinator = adverb - 1
    if adverb + 1 != verb or get_tag(parse, coordinator) != "CC" or get_tag(parse, adverb - 2) in ("", ","):
        return
    conjunct = parse.heads[coordinator]
    lacks_conjunct = conjunct < coordinator and not has_child(parse, conjunct, (Dependency.CONJ,))
    if lacks_conjunct and parse.deps[verb] != Dependency.CONJ:
        _attach_token(parse, adverb, conjunct, Dependency.DEP)
        _attach_token(parse, coordinator, adverb, Dependency.CC)


def separate_gapped_clause(parse: Parse, conjunct: int, head: int) -> None:
    """Keep the remnants of a clause with an elided verb out of the first clause.

    Examples: "bought apples on Monday and pears on Tuesday"; "Tom plays the piano and Ann the violin".
    """
    if (parallel_object := _find_parallel_object(parse, conjunct, head)) is not None:
        for token in (find_left_edge(parse, conjunct) - 1, conjunct, parse.heads[head]):
            _attach_token(parse, token, parallel_object, parse.deps[token])
        head = parallel_object
    if parse.deps[head] != Dependency.DOBJ:
        return
    verb = parse.heads[head]
    prepositions = {parse.norms[token] for token in range(head, conjunct) if parse.deps[token] == "prep"}
    for token in [child for child in (*parse.children[conjunct], *parse.children[verb]) if child > conjunct]:
        if _is_subject_object_pair(parse, conjunct, token):
            _attach_token(parse, conjunct, verb, Dependency.DEP)
        elif parse.deps[token] == Dependency.PREP and parse.norms[token] in prepositions:
            _attach_token(parse, token, conjunct, Dependency.PREP)


RULES_BY_LABEL: Mapping[str, Sequence[Rule]] = {
    **dict.fromkeys(
        _NOMINAL_SUBJECTS, (retag_untensed_verb, retag_nominal_predicate, reattach_second_subject)
    ),
    **dict.fromkeys((Dependency.DOBJ, Dependency.NPADVMOD, Dependency.DEP), (reattach_second_object,)),
    Dependency.COMPOUND: (retag_verbal_compound,),
    Dependency.ADVCL: (relabel_embedded_question,),
    Dependency.PREP: (reattach_measure_preposition,),
    Dependency.AUXPASS: (convert_adjectival_passive,),
    Dependency.ACOMP: (relabel_predicate_name,),
    Dependency.ADVMOD: (reattach_conjoined_adverb,),
    Dependency.CONJ: (relabel_subject_to, separate_gapped_clause),
}


def apply_rules(parse: Parse, rules_by_label: Mapping[str, Sequence[Rule]] = RULES_BY_LABEL) -> None:
    for token, label in enumerate(parse.deps):
        for rule in rules_by_label.get(label, ()):
            if parse.deps[token] == label:
                rule(parse, token, parse.heads[token])


def _find_parallel_object(parse: Parse, conjunct: int, head: int) -> int | None:
    """In "apples on Monday and pears on Tuesday", return "apples" for `conjunct` "pears"."""
    preposition, coordinator = parse.heads[head], find_left_edge(parse, conjunct) - 1
    noun = preposition - 1
    if parse.deps[head] != Dependency.POBJ or noun < 0 or parse.deps[noun] != Dependency.DOBJ:
        return None
    is_repeated = get_norm(parse, conjunct + 1) == parse.norms[preposition] != "of"
    is_parallel = parse.tags[noun] == parse.tags[conjunct] != parse.tags[head]
    return noun if is_repeated and is_parallel and parse.heads[coordinator] == head else None


def _is_subject_object_pair(parse: Parse, name: int, noun: int) -> bool:
    """Return True for "Ann the violin", and False for "Ann last week"."""
    return (
        parse.deps[noun] in (Dependency.APPOS, Dependency.NPADVMOD, Dependency.DOBJ)
        and find_left_edge(parse, noun) == name + 1
        and parse.tags[name] in ("NNP", "PRP")
        and compute_lemma(parse, noun) not in CLASSES["adverbial"]
    )


def _attach_token(parse: Parse, token: int, head: int, label: str) -> None:
    parse.children[parse.heads[token]].remove(token)
    parse.children[head] = sorted([*parse.children[head], token])
    parse.heads[token], parse.deps[token] = head, label
