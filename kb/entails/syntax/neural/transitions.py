"""Greedy non-monotonic arc-eager parsing (Honnibal and Johnson, EMNLP 2015), as spaCy defines it.

The move that breaks a sentence is never taken, so each sentence is one tree.
"""

from collections.abc import Generator
from functools import cache
from itertools import chain, compress

import numpy as np

from entails.syntax.neural.weights import SLOT_COUNT, load_weights
from entails.syntax.word_vectors import Floats

SHIFT, REDUCE, LEFT, RIGHT = range(4)

type Arcs = tuple[list[int], list[str]]
type State = tuple[int, ...]
"""The row of the token in each slot, then a code for the valid moves."""

_NONE = -1
_SLOT_OFFSETS = np.arange(SLOT_COUNT)[:, None]


def decode_arcs(encoded: Floats, spans: list[slice]) -> tuple[list[Arcs], Floats]:
    """Return each sentence's heads and labels, and a row of its transitions' negative log probabilities.

    Each step scores all sentences in one matrix product. Rows are padded with zeros.
    """
    model = load_weights()
    hidden = len(model.scorer.matrix)
    table = np.empty((len(encoded) + 1, len(model.empty_slots)), np.float32)
    narrowed = np.ones((len(encoded), len(model.slots)), np.float32)
    narrowed[:, :-1] = model.narrow(encoded)
    np.matmul(narrowed, model.slots, out=table[:-1])
    table[_NONE] = model.empty_slots
    table = table.reshape(-1, 2 * hidden)
    biases = _compute_masked_biases()

    arcs: list[Arcs] = [([], []) for _ in spans]
    machines = [_run_transitions(span, found) for span, found in zip(spans, arcs, strict=True)]
    states = [next(machine) for machine in machines]
    active = list(range(len(spans)))
    step_scores = [np.empty((0, len(model.moves)), np.float32)]
    sentence_indexes: list[int] = []
    step_indexes: list[int] = []
    while True:
        if not all(states):
            active, machines = list(compress(active, states)), list(compress(machines, states))
            states = list(filter(None, states))
        if not states:
            break
        flat = np.fromiter(chain.from_iterable(states), np.intp, len(states) * (SLOT_COUNT + 1))
        columns = flat.reshape(-1, SLOT_COUNT + 1).T
        pieces = np.add.reduce(table.take(columns[:SLOT_COUNT] * SLOT_COUNT + _SLOT_OFFSETS, axis=0))
        scores = np.maximum(pieces[:, :hidden], pieces[:, hidden:]) @ model.scorer.matrix
        scores += biases.take(columns[SLOT_COUNT], axis=0)
        sentence_indexes += active
        step_indexes += [len(step_scores)] * len(active)
        step_scores.append(scores)
        best = scores.argmax(axis=1).tolist()
        states = [machine.send(move) for machine, move in zip(machines, best, strict=True)]
    scores = np.concatenate(step_scores)
    scores -= scores.max(axis=1, keepdims=True)
    costs = np.zeros((len(spans), len(step_scores)), np.float32)
    costs[sentence_indexes, step_indexes] = np.log(np.einsum("ij->i", np.exp(scores, out=scores)))
    return arcs, costs


@cache
def _compute_masked_biases() -> Floats:
    """Return the scorer's bias with invalid moves masked, for each value of `may_shift + 2 * may_reduce`."""
    model = load_weights()
    kinds = np.array([kind for kind, _ in model.moves])
    arcs = (kinds == LEFT) | (kinds == RIGHT)
    shift, reduce = kinds == SHIFT, kinds == REDUCE
    allowed = np.array([arcs, arcs | shift, arcs | reduce, arcs | shift | reduce])
    return np.where(allowed, model.scorer.bias, np.float32("-inf"))


def _run_transitions(span: slice, found: Arcs) -> Generator[State, int]:
    """Yields each state that has a choice and is sent the move. At the end it fills `found` and yields ()."""
    moves = load_weights().moves
    # Both ends are padded, so that a missing token needs no test.
    stack = [_NONE] * 3
    buffer = [_NONE, *range(span.stop - 1, span.start - 1, -1)]
    heads: dict[int, int] = {}
    labels: dict[int, str] = {}
    last_left: dict[int, int] = {}
    rights: dict[int, list[int]] = {}
    unshifted: set[int] = set()
    while True:
        top, front = stack[-1], buffer[-1]
        if top == _NONE:
            if front == _NONE:
                break
            kind = SHIFT
        elif front == _NONE:
            kind = REDUCE
        else:
            right = rights.get(top)
            may_shift = buffer[-2] != _NONE and front not in unshifted
            move = yield (
                front, buffer[-2], top, stack[-2], stack[-3],
                last_left.get(front, _NONE),
                last_left.get(top, _NONE),
                right[-1] if right else _NONE,
                may_shift + 2 * (stack[-2] != _NONE),
            )  # fmt: skip
            kind, label = moves[move]
        if kind == SHIFT:
            stack.append(buffer.pop())
        elif kind == REDUCE:
            stack.pop()
            if top not in heads and stack[-1] != _NONE:
                unshifted.add(top)
                buffer.append(top)
        elif kind == LEFT:
            if top in heads:
                rights[heads[top]].pop()
            heads[top], labels[top], last_left[front] = front, label, top
            unshifted.discard(front)
            stack.pop()
        else:
            heads[front], labels[front] = top, label
            rights.setdefault(top, []).append(front)
            stack.append(buffer.pop())
    tokens = range(span.start, span.stop)
    found[0].extend([heads.get(token, token) - span.start for token in tokens])
    found[1].extend([labels.get(token, "ROOT") for token in tokens])
    _restore_nonprojective_arcs(*found)
    yield ()


def _restore_nonprojective_arcs(heads: list[int], deps: list[str]) -> None:
    """Lower each arc that was lifted to keep the tree projective (Nivre and Nilsson, ACL 2005).

    "pobj||prep" is a `pobj` whose true head is the nearest `prep` below its present one.
    """
    for token in [token for token, dep in enumerate(deps) if "|" in dep]:
        deps[token], head_label = deps[token].split("||")
        descendants = [heads[token]]
        for parent in descendants:
            children = [
                child for child, head in enumerate(heads) if head == parent and child not in (head, token)
            ]
            if matches := [child for child in children if deps[child] == head_label]:
                heads[token] = matches[0]
                break
            descendants += children
