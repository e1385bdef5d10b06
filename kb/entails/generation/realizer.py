"""Surface realization: converts a fact tree to an English sentence."""

import re

from msgspec.structs import replace

from entails.lexicon.morphology import inflect
from entails.logic.algebra import HOLE, is_argument, move_across_negation, negate_tree, substitute_gaps
from entails.logic.fact import (
    COMPLEMENT,
    CONJUNCT,
    JUNCTIONS,
    OBJECT,
    RELATIVE,
    SUBJECT,
    Node,
    NodeType,
    get_child,
    is_indefinite,
    remove_child,
)
from entails.logic.operators import RIGID, get_operator_name

_DETERMINERS = {
    "several": "several", "plenty": "plenty of", "many": "many", "most": "most",
    "~most": "at least half of the",
    "~several": "nearly all", "~plenty": "all but a few", "~many": "all but a few", "which": "which",
    "more": "more", "fewer": "fewer",
    "other": "something other than", "~other": "everything but", "that": "that", "generic": "", "typical": "",
    "bare": "", "name": "", "count": "at least {n}", "number": "{n}", "exactly": "exactly {n}",
    "~exactly": "not exactly {n}", "~count": "all but fewer than {n}", "~number": "all but fewer than {n}",
}  # fmt: skip
# The single word for a dual quantifier with a negation in its scope.
_NEGATIVE = {
    "~some": "no", "~plenty": "few", "~several": "few", "~many": "not many", "~other": "only",
    "~count": "fewer than {n}", "~number": "fewer than {n}",
}  # fmt: skip
_MODALS = {
    ("can", False): "can", ("~can", True): "cannot", ("can", True): "can fail to",
    ("~can", False): "cannot but",
    ("may", False): "may", ("~may", True): "must not", ("may", True): "need not", ("~may", False): "must",
    ("might", False): "might", ("might", True): "might not", ("~might", True): "cannot possibly",
    ("should", False): "should", ("should", True): "should not", ("~should", True): "need not",
}  # fmt: skip
_UNMARKED_ROLES = frozenset(
    [OBJECT, "measure", "result", "manner", "degree", "outer", "modifier", "meanwhile", ""]
)
_CASES = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_POSSESSIVES = {
    "i": "my", "you": "your", "he": "his", "she": "her", "it": "its", "we": "our", "they": "their",
}  # fmt: skip
_VOWEL_SOUND = re.compile(r"(?!uni[^mn]|u[sbtr][aeio]|eu|one\b|once)[aeiou]|hour|honest|hono|heir", re.I)
""""An hour", but "a university"."""
_DEGREE_WORDS = frozenset(["most", "more", "least", "less"])


def realize_sentence(tree: Node) -> str:
    """Return `tree` as a capitalized English sentence."""
    text = realize_node(tree)
    return text[:1].upper() + text[1:]


def realize_node(node: Node) -> str:
    """Return the English text of `node`, without the word that marks its role."""
    if node.kind in JUNCTIONS:
        return f" {node.lemma} ".join(realize_node(part) for part in node.children)
    if node.kind == NodeType.CLAUSE:
        return _realize_clause(node)
    if node.kind == NodeType.SUBORDINATION:
        subordinate, *main = (realize_node(part) for part in node.children)
        denial = "it is not so that" if node.negated and main else ""
        return _join_words(denial, *main, node.lemma, subordinate)
    if node.kind == NodeType.OPAQUE:
        return _join_words("it is not so that" * node.negated, node.text)
    if node.kind == NodeType.MODIFIER:
        before = [realize_node(member) for member in node.children if member.start < node.start]
        after = [realize_dependent(member) for member in node.children if member.start >= node.start]
        return _join_words("not" * node.negated, *before, _realize_degree(node), node.text, *after)
    return _realize_noun_phrase(node, realize_determiner(node))


def _realize_degree(modifier: Node) -> str:
    """Return the "most" of "most populous", which the tree stores as the form of `modifier`."""
    uninflected = modifier.text.lower() == modifier.lemma and modifier.lemma not in _DEGREE_WORDS
    return {"comparative": "more", "superlative": "most"}.get(modifier.form, "") if uninflected else ""


def _join_words(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def realize_determiner(noun: Node, spellings: dict[str, str] = _DETERMINERS) -> str:
    name = get_operator_name(noun)
    if noun.kind != NodeType.NOUN and name != "~other" and name != "other":
        return ""
    if name in ("generic", "bare", "typical") and noun.determiner in ("a", "an"):
        return "a"
    if name in spellings:
        ranged = noun.amount and noun.amount[0] != noun.amount[1]
        if name in ("number", "exactly") and noun.determiner and (ranged or noun.determiner.endswith(" of")):
            return noun.determiner
        return spellings[name].format(n=f"{noun.amount[0]:,.12g}" if noun.amount else "")
    if name == "the":
        own = any(member.role == "possessor" for member in noun.children)
        return "" if own else noun.determiner if noun.determiner.startswith(("th", "both")) else "the"
    if name == "~some":
        return "all" if noun.form == "plural" else "every"
    if not noun.determiner or noun.determiner == "any":
        return noun.determiner
    if noun.determiner == "no" and noun.role != SUBJECT:  # "has no homework" is "does not have any homework".
        return "" if noun.form == "plural" else "any"
    return "some" if noun.form == "plural" or noun.pos == "p" or noun.determiner == "some" else "a"


def _realize_noun_phrase(noun: Node, determiner_text: str) -> str:
    if noun.kind == NodeType.GAP:
        return ""
    before: list[str] = []
    after: list[str] = []
    for member in noun.children:
        if member.role == "possessor":
            owner = _POSSESSIVES.get(member.lemma) if member.pos == "p" else None
            before.insert(0, owner or realize_node(member) + "'s")
        elif member.role == "measure" and member.kind == NodeType.AMOUNT:
            before.insert(0, f"{member.text} of")
            determiner_text = "" if determiner_text == "some" else determiner_text
        elif member.role == "measure" and member.start < noun.start:
            before.insert(0, f"{realize_node(member)} of")
            if determiner_text == "some" and (member.determiner or member.form != "plural"):
                determiner_text = "" if member.determiner else "some" if noun.determiner == "some" else "a"
        elif member.role in (RELATIVE, CONJUNCT):
            after.append(realize_dependent(substitute_gaps(member, replace(HOLE, form=noun.form))))
        elif member.role == "modifier" or (member.kind == NodeType.OPAQUE and member.start < noun.start):
            before.append(realize_node(member))
        else:
            after.append(realize_dependent(member))
    pronoun = noun.kind == NodeType.NOUN and noun.pos == "p" and not before
    if pronoun and determiner_text in ("some", "every", "no", "any"):
        return _join_words(determiner_text + ("body" if noun.lemma == "person" else "thing"), *after)
    text = _join_words(*before, _realize_head(noun), *after)
    if determiner_text == "a" and text.startswith("other "):
        return "an" + text
    return _join_words(choose_indefinite_article(text) if determiner_text == "a" else determiner_text, text)


def _realize_head(noun: Node) -> str:
    """Return `noun` without a sentence-initial capital, or a pronoun in the case that its role requires."""
    if noun.kind == NodeType.NAME and noun.pos == "p":
        pronoun = noun.lemma if noun.role == SUBJECT else _CASES.get(noun.lemma, noun.text.lower())
        return "I" if pronoun == "i" else pronoun
    is_sentence_initial = noun.kind == NodeType.NOUN and noun.start == 0 and noun.text[1:].islower()
    return noun.text.lower() if is_sentence_initial else noun.text


def realize_dependent(node: Node) -> str:
    """Return the text of `node` with the preposition or complementizer that marks its role."""
    text, role = realize_node(node), node.role
    if role in (RELATIVE, CONJUNCT):
        return text if node.kind == NodeType.OPAQUE else f"that {text}"
    if role in (COMPLEMENT, "purpose"):
        infinitive = bool(node.children) and node.children[0].kind == NodeType.GAP
        return _join_words("that" if node.form else "to" * infinitive, text)
    if role == "aside":
        return f"({text.strip('() ')})"
    if role == "time":
        return _join_words(node.determiner if node.kind == NodeType.AMOUNT else "", text)
    threshold = role == "of" and node.kind == NodeType.AMOUNT and text.startswith(("under ", "over "))
    if node.kind == NodeType.SUBORDINATION or role in _UNMARKED_ROLES or threshold:
        return text
    if node.negated and node.kind != NodeType.CLAUSE:
        return _join_words("without" if role == "with" else f"not {role}", text)
    return (
        _join_words("by", realize_node(replace(node, role="by")))
        if role == SUBJECT
        else _join_words(role, text)
    )


def _realize_clause(clause: Node) -> str:
    if not clause.children or not is_argument(clause.children[0]):
        return _join_words(
            "not" * clause.negated, clause.text or clause.lemma, *map(realize_dependent, clause.children)
        )
    clause = _move_subject_first(clause)
    subject = clause.children[0]
    subject_text = realize_node(replace(subject, role=SUBJECT))
    if clause.negated and get_operator_name(subject) in _NEGATIVE and subject.kind != NodeType.AMOUNT:
        subject_text = _realize_noun_phrase(
            replace(subject, role=SUBJECT), realize_determiner(subject, _NEGATIVE)
        )
        clause = negate_tree(clause, after=1)
    rest = [move_across_negation(clause, member) for member in clause.children[1:]]
    degree = [realize_node(m) for m in rest if m.role in ("degree", "measure") and clause.pos == "a"]
    rest = [m for m in rest if not (m.role in ("degree", "measure") and clause.pos == "a")]
    rest.sort(key=lambda member: (member.role != OBJECT, member.role == COMPLEMENT))
    if clause.lemma == "be" and subject.form != "plural" and subject.kind not in JUNCTIONS:
        rest = [_to_singular(member) if member.role == OBJECT else member for member in rest]
    if clause.lemma == "be" and not rest:
        return _join_words("there", _realize_verb_group(clause, subject, []), subject_text)
    return _join_words(
        subject_text, _realize_verb_group(clause, subject, degree), *map(realize_dependent, rest)
    )


def _move_subject_first(clause: Node) -> Node:
    """Return `clause` with its subject first: "the town where Ann lives", "Ann lives in the town"."""
    first, agent = clause.children[0], get_child(clause, SUBJECT)
    scopeless = first.operator in RIGID or is_indefinite(first)
    if agent is None or first.role in (SUBJECT, OBJECT, "to") or first.kind == NodeType.GAP or not scopeless:
        return clause
    return replace(clause, children=(agent, *remove_child(clause, agent).children))


def _to_singular(noun: Node) -> Node:
    """Return the singular of a bare plural `noun`: one of "A and B are purines" is "a purine"."""
    if noun.kind != NodeType.NOUN or noun.form != "plural" or noun.determiner or noun.amount:
        return noun
    return replace(noun, text=noun.lemma.replace("_", " "), form="", determiner="a")


def _inflect_adjective(clause: Node) -> str:
    """Return the predicate adjective of `clause`, in the degree of its comparison: "taller", "as tall"."""
    adjective, roles = clause.lemma.replace("_", " "), {member.role for member in clause.children}
    if clause.start > 0 and clause.text.lower() == adjective:
        adjective = clause.text  # "Greek"
    if "than" in roles:
        return inflect(adjective, "JJR")
    return f"as {adjective}" if "as" in roles else adjective


def _build_auxiliary_chain(clause: Node, verb: str, passive: bool) -> list[tuple[str, str]]:
    """Return `verb` and its auxiliaries with their tags. Each auxiliary sets the next verb's tag."""
    chain = [("be", ""), (verb, "VBN")] if passive else [(verb, "")]
    for aspect, auxiliary, tag in (("progressive", "be", "VBG"), ("perfect", "have", "VBN")):
        if aspect in clause.form:
            chain = [(auxiliary, ""), (chain[0][0], tag), *chain[1:]]
    return chain


def _realize_verb_group(clause: Node, subject: Node, degree: list[str]) -> str:
    """Return the verb group of `clause`, with its particle or predicate adjective."""
    if clause.pos == "a":
        chain, tail = (
            _build_auxiliary_chain(clause, "be", passive=False),
            [*degree, _inflect_adjective(clause)],
        )
    else:
        verb, _, particle = clause.lemma.replace("_", " ").partition(" ")
        chain, tail = _build_auxiliary_chain(clause, verb, passive=subject.role != SUBJECT), [particle]
    (word, _), *others = chain
    following = [*(inflect(word, tag) for word, tag in others), *tail]
    if clause.lemma == "bear" and subject.role == OBJECT and get_child(clause, SUBJECT) is None:
        following = ["born" if word == "borne" else word for word in following]
    negation = "not" * clause.negated
    if clause.operator:
        modal = _MODALS.get(
            (get_operator_name(clause), clause.negated),
            _join_words(clause.operator.replace("~", ""), negation),
        )
        if clause.form == "conditional":
            modal = modal.replace("cannot", "could not").replace("can", "could")
        return _join_words(modal, word, *following)
    if clause.form.startswith(("future", "conditional")):
        return _join_words(
            "will" if clause.form.startswith("future") else "would", negation, word, *following
        )
    if not clause.form and subject.kind == NodeType.GAP and subject.lemma:
        gerund = clause.role not in (COMPLEMENT, "purpose")
        return _join_words(negation, inflect(word, "VBG") if gerund else word, *following)
    if negation and word != "be" and not others:
        word, following = "do", [word, *following]
    is_plural = subject.form == "plural" or subject.kind in JUNCTIONS
    finite = inflect_finite_verb(
        word, subject.lemma, is_past=clause.form.startswith("past"), is_plural=is_plural
    )
    return _join_words(finite, negation, *following)


def inflect_finite_verb(verb: str, subject_lemma: str, *, is_past: bool, is_plural: bool) -> str:
    """Return the form of `verb` that agrees with its subject."""
    if is_past:
        return ("were" if is_plural else "was") if verb == "be" else inflect(verb, "VBD")
    if verb == "be":
        return "are" if is_plural else "am" if subject_lemma == "i" else "is"
    return verb if is_plural or subject_lemma == "i" else inflect(verb, "VBZ")


def choose_indefinite_article(following_text: str) -> str:
    return "an" if _VOWEL_SOUND.match(following_text) else "a"
