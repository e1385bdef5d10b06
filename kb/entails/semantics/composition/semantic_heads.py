"""The semantic head of a noun phrase: "a kind of bird" is a bird, and "a toy car" is a toy."""

from msgspec.structs import replace

from entails.lexicon.senses import prior
from entails.logic.classes import is_ranking, may_be_nonsubsective
from entails.logic.fact import Node, NodeType, Role, get_child, is_bare, replace_child
from entails.semantics.word_classes import GRAMMAR

_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_PORTIONS = GRAMMAR["portion"] | GRAMMAR["sort"]


def select_semantic_head(node: Node) -> Node:
    """Return `node` with its semantic head as the root."""
    inner = get_child(node, "of")
    if inner and (share := _get_percentage(node)) and _is_partitive_domain(inner):
        return _build_proportion(node, inner, share)
    if node.kind != NodeType.NOUN:
        return node
    if inner and inner.kind == NodeType.NOUN and not inner.negated:
        if _is_sortal(node) and inner.determiner in ("", "a", "an"):
            return replace(inner, determiner=node.determiner)
        if is_bare(inner) and node.pos != "p":
            if node.lemma == "pair" and node.amount and len(node.children) == 1:
                return _convert_pairs(node, inner, node.amount)
            if _is_portion(node):
                return _build_measured_noun(node, inner)
    if node.lemma in GRAMMAR["postpositive"] and (noun := get_child(node, Role.MODIFIER)) and noun.pos == "n":
        adjective = Node(NodeType.MODIFIER, node.lemma, noun.role, node.text, node.start, pos="a")
        swapped = replace_child(node, noun, adjective)
        return replace(
            swapped,
            lemma=noun.lemma,
            text=noun.text,
            start=noun.start,
            senses=noun.senses,
            children=(*noun.children, *swapped.children),
        )
    for member in node.children:
        if member.lemma in GRAMMAR["depiction"] and member.kind == NodeType.MODIFIER:
            return _build_depiction(node, member)
    return node


def _get_percentage(node: Node) -> tuple[float, float] | None:
    """The percentage that a phrase names, if it is more than none."""
    if node.kind == NodeType.AMOUNT:
        return node.amount if node.lemma == "percent" and node.amount and node.amount[0] > 0 else None
    parts = _DENOMINATORS.get(node.lemma.removesuffix("s"))
    one = node.determiner == "a" or (node.lemma == "half" and is_bare(node))
    counted = node.amount if node.operator == "number" else (1, 1) if one else None
    if not parts or not counted or node.dual or node.negated or len(node.children) > 1:
        return None
    return counted[0] * 100 / parts, counted[1] * 100 / parts


def _is_partitive_domain(inner: Node) -> bool:
    """Whether a share may be taken of it: "voters", "the voters"."""
    plural = inner.kind == NodeType.NOUN and inner.form == "plural"
    return plural and (inner.operator == "the" or is_bare(inner)) and not (inner.negated or inner.amount)


def _build_proportion(node: Node, whole: Node, share: tuple[float, float]) -> Node:
    """ "80% of the voters" are some voters. The measure keeps the whole, which may then be no wider."""
    some = replace(whole, operator="some", determiner="")
    text = node.text if node.kind == NodeType.AMOUNT else f"{node.determiner} {node.text}".strip()
    measure = Node(
        NodeType.AMOUNT,
        "percent",
        Role.MEASURE,
        text,
        node.start,
        operator="some",
        children=(some,),
        amount=share,
    )
    rest = [member for member in node.children if member is not whole]
    return replace(some, determiner="some of", children=(*some.children, *rest, measure))


def _is_sortal(node: Node) -> bool:
    plain = node.operator == "some" and node.determiner in ("a", "an", "")
    return plain and node.lemma in GRAMMAR["sortal"] and len(node.children) == 1


def _convert_pairs(pairs: Node, inner: Node, amount: tuple[float, float]) -> Node:
    """Three pairs of legs are six legs."""
    doubled = amount[0] * 2, amount[1] * 2
    determiner = f"{pairs.determiner} {pairs.text} of"
    return replace(
        inner, operator=pairs.operator, negated=pairs.negated, determiner=determiner, amount=doubled
    )


def _is_portion(node: Node) -> bool:
    if node.lemma not in _PORTIONS or node.operator not in ("some", "several", "plenty", "many", "number"):
        return False
    if node.lemma in GRAMMAR["portion"]:  # Not "phone numbers of customers".
        sizes = [member.lemma in GRAMMAR["size"] for member in node.children if member.start < node.start]
        return all(sizes) and bool(sizes or node.determiner)
    return not any(may_be_nonsubsective(member) or is_ranking(member) for member in node.children)


def _build_measured_noun(portion: Node, inner: Node) -> Node:
    """Return the substance `inner` with `portion` as its measure."""
    before = tuple(member for member in portion.children if 0 <= member.start < portion.start)
    after = [member for member in portion.children if member is not inner and member not in before]
    if portion.amount:
        text = " ".join([portion.determiner, *(member.text for member in before), portion.text])
        measure = replace(portion, kind=NodeType.AMOUNT, text=text, senses=(), operator="some", determiner="")
    elif portion.operator != "some":
        measure = portion
    else:
        measure = replace(portion, dual=False, determiner="")
    measure = replace(measure, role=Role.MEASURE, negated=False, children=before)
    return replace(
        inner,
        dual=portion.dual,
        negated=portion.negated,
        determiner=portion.determiner if portion.operator == "some" else "some",
        children=(*inner.children, *after, measure),
    )


def _build_depiction(node: Node, toy: Node) -> Node:
    depicted = Node(NodeType.MODIFIER, node.lemma, toy.role, node.text, node.start, node.senses, "n")
    senses = prior(toy.lemma, "n")[:1]
    return replace(
        replace_child(node, toy, depicted), lemma=toy.lemma, text=toy.text, start=toy.start, senses=senses
    )
