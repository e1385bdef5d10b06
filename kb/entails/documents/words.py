"""Dictionary lookups for the layout decisions that depend on a word: hyphens, abbreviations and keys."""

from entails.documents.blocks import CUES
from entails.lexicon.wordnet import wordnet


def get_parts_of_speech(word: str) -> set[str]:
    """Return the WordNet parts of speech of `word` in any inflection: a subset of "n", "v", "a" and "r"."""
    lexicon, word = wordnet(), word.lower()
    return {pos for pos in "nvar" if lexicon.synsets(lexicon.lemma(word, pos), pos)}


def is_known_word(word: str) -> bool:
    word = word.lower()
    return word in CUES["function word"] or word in CUES["dangling"] or bool(get_parts_of_speech(word))


def is_clause(text: str) -> bool:
    """Return True if `text` has a subject pronoun, an auxiliary, or a word that can only be a finite verb."""
    words = text.replace("’", "'").split()
    return any(word.lower() in CUES["clause"] for word in words) or any(
        word.islower() and not word.endswith(("ed", "ing")) and get_parts_of_speech(word) == {"v"}
        for word in words[1:]
    )


def join_hyphenated(before: str, after: str, vocabulary: set[str]) -> str:
    """Return the word that a hyphen at the end of a line splits into `before` and `after`.

    `vocabulary` has the lower-case words of the document, whose own spelling decides first.
    """
    solid, hyphenated = before + after, f"{before}-{after}"
    if hyphenated.lower() in vocabulary or solid.lower() in CUES["hyphen homograph"]:
        return hyphenated
    if solid.lower() in vocabulary:
        return solid
    if not solid.isalpha() or (after[0].isupper() and not before.isupper()):
        return hyphenated
    is_compound = before.lower() in CUES["hyphen prefix"] or not is_known_word(solid)
    return hyphenated if is_compound and len(after) > 2 and is_known_word(after) else solid
