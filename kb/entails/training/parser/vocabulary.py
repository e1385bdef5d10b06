"""The words and phrases that fill the sentence templates, collected from a treebank and WordNet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from entails.lexicon.morphology import lemmatize
from entails.lexicon.names import get_gender
from entails.syntax.word_classes import CLASSES, get_frame_cost, get_tag_cost, is_animate, is_known
from entails.tables import read_classes
from entails.training.parser.treebank import LabelledSentence

MAX_PHRASE_LENGTH = 9
FREQUENCY_EXPONENT = 0.4
"""Flattens the treebank's word frequencies, so that rare words are sampled too."""
TABLE_WORD_SHARE = 0.25
"""The probability mass of the words that `template_words` lists for a class."""

_NUMBERS = {"NN": "Z", "NNP": "Z", "NNS": "P"}
_CLAUSAL_COMPLEMENTS = frozenset(("ccomp", "xcomp", "acomp", "attr", "oprd", "prt", "dative"))


def collect_words(sentences: Sequence[LabelledSentence]) -> dict[str, dict[str, float]]:
    """Return the sampling weight of each lemma in each word class."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for token in range(len(sentence.words)):
            for word_class, lemma in _classify_token(sentence, token):
                counts[word_class][lemma] += 1
    weights = {
        word_class: {lemma: count**FREQUENCY_EXPONENT for lemma, count in sorted(lemma_counts.items())}
        for word_class, lemma_counts in counts.items()
    }
    for word_class, lemmas in read_classes("training/template_words").items():
        class_weights = weights.setdefault(word_class, {})
        weight = max(sum(class_weights.values()), 1) * TABLE_WORD_SHARE / len(lemmas)
        for lemma in sorted(lemmas):
            class_weights[lemma] = class_weights.get(lemma, 0) + weight
    return weights


def _classify_token(sentence: LabelledSentence, token: int) -> Iterator[tuple[str, str]]:
    word, tag, label = sentence.words[token], sentence.tags[token], sentence.deps[token]
    lemma = lemmatize(word.lower(), tag)
    if not (word.isalpha() and word.isascii()) or len(word) < 3 or lemma in CLASSES["closed"]:
        return
    if tag == "NNP" and word.istitle() and get_gender(lemma):
        yield "name", word
    if not is_known(lemma) or (token and not word.islower()):
        return
    child_labels = {sentence.deps[child] for child, head in enumerate(sentence.heads) if head == token}
    if tag == "NNS" and lemma != word.lower():
        yield "noun", lemma
        if is_animate(lemma):
            yield "agent", lemma
    elif tag == "NN" and label in ("nsubj", "dobj") and child_labels <= {"amod", "ROOT"}:
        if not lemma.endswith(("ing", "s")) and not is_animate(lemma) and get_tag_cost(lemma, "NN") < 2:
            yield "mass", lemma
    elif tag == "JJ" and label in ("acomp", "amod") and get_tag_cost(lemma, "JJ") < 1.5:
        yield "adjective", lemma
    elif tag.startswith("VB") and label != "amod" and child_labels.isdisjoint(_CLAUSAL_COMPLEMENTS):
        is_transitive = "dobj" in child_labels
        if not is_transitive and (tag == "VBN" or get_frame_cost(lemma, "alone") > 0.8):
            return
        if get_tag_cost(lemma, "VB") < 4.5:
            word_class = "transitive" if is_transitive else "intransitive"
            yield word_class, lemma
            if get_tag_cost(lemma, "NN") < 1.5:
                yield f"ambiguous_{word_class}", lemma


def collect_phrases(sentences: Sequence[LabelledSentence]) -> dict[str, list[LabelledSentence]]:
    """Return short clauses, subjects, predicate nominals and verb phrases, by the name of their pool."""
    pools = defaultdict(list)
    for sentence in sentences:
        for pool, phrase in _extract_phrases(sentence):
            if len(phrase.words) <= MAX_PHRASE_LENGTH and all(map(str.isalnum, phrase.words)):
                if phrase.tags[0] not in ("NNP", "NNPS") and phrase.words[0] != "I":
                    phrase.words[0] = phrase.words[0].lower()
                pools[pool].append(phrase)
    return pools


def _extract_phrases(sentence: LabelledSentence) -> Iterator[tuple[str, LabelledSentence]]:
    root, tags = sentence.deps.index("ROOT"), sentence.tags
    children = {sentence.deps[child]: child for child, head in enumerate(sentence.heads) if head == root}
    subject = children.get("nsubj", children.get("nsubjpass"))
    if subject is None or not tags[root].startswith("VB") or "conj" in children:
        return
    end = len(tags) - (tags[-1] == ".")
    if sentence.get_subtree(subject)[0] == 0:
        yield "CLAUSE", sentence.extract_tokens(range(end))
    for pool, noun in (("NP", subject), ("ATTRIBUTE", children.get("attr"))):
        if noun is not None and tags[noun] in _NUMBERS:
            yield f"{pool}_{_NUMBERS[tags[noun]]}", sentence.extract_tokens(sentence.get_subtree(noun))
    if subject > root or any(not root <= head < end for head in sentence.heads[root:end]):
        return
    if tags[root] in ("VBZ", "VBP") or (tags[root] == "VBN" and "auxpass" in children):
        yield f"VP_{tags[root][2]}", sentence.extract_tokens(range(root, end))
    lemma = lemmatize(sentence.words[root].lower(), tags[root])
    if tags[root] in ("VB", "VBZ", "VBP", "VBD") and lemma != "be":
        phrase = sentence.extract_tokens(range(root, end))
        phrase.words[0], phrase.tags[0] = lemma, "VB"
        yield "VP_", phrase
