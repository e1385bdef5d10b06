from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.lexicon.embeddings import DIMENSIONS, embed_sentences, get_word_vector
from entails.semantics.coreference import resolve_referents
from entails.syntax.model import VARIABLE, get_model_directory
from entails.syntax.parser import parse_sentences
from entails.syntax.prose import get_non_prose_reason
from entails_api.errors import ModelUnavailable

EXAMPLES = (Path(__file__).parents[1] / "semantics.examples").read_text(encoding="utf-8")
SENTENCES = [line.rpartition(": ")[2] for line in EXAMPLES.splitlines() if line and line[0] != "#"]
WORDS = (
    "if then and or , . ? ( ) \" - 's n't the a no that who it he they is do can dogs hunt like re Ann 5 •"
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.one_of(st.text(max_size=40), st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join)))
def test_any_text_is_one_tree_over_its_own_words(text):
    [parsed] = parse_sentences([text])
    assert all(text.startswith(word, start) for word, start in zip(parsed.words, parsed.starts, strict=True))
    assert len(parsed.lemmas) == len(parsed.tags) == len(parsed.words)
    if parsed.words:
        assert parsed.get_subtree(parsed.root) == list(range(len(parsed.words)))
        assert parsed.deps.count("ROOT") == 1
        assert all(token in parsed.children[head] for token, head in enumerate(parsed.heads) if token != head)
    get_non_prose_reason(parsed)
    resolve_referents([parsed, parsed], text)
    assert np.linalg.norm(embed_sentences([parsed])) == pytest.approx(1, abs=1e-4)


def test_a_parse_does_not_depend_on_its_batch_or_thread():
    sentences = SENTENCES[:80]
    with ThreadPoolExecutor(4) as threads:
        alone = [
            parsed
            for batch in threads.map(parse_sentences, [[sentence] for sentence in sentences])
            for parsed in batch
        ]
    assert alone == parse_sentences(sentences)


@pytest.mark.parametrize(
    ("text", "norms"),
    [
        ("She won’t go", "she will not go"),
        ("I cannot go", "i can not go"),
        ("DON'T RUN", "do not run"),
        ("He's a pilot", "he is a pilot"),
        ("Tom's gone home", "tom has gone home"),
        ("Tom's dog", "tom 's dog"),
        ("They'd left", "they had left"),
        ("They wed", "they wed"),
    ],
)
def test_contractions_are_spelled_out(text, norms):
    assert parse_sentences([text])[0].norms == norms.split()


@pytest.mark.parametrize(
    "text",
    ["The cafe\u0301 sells tea", "The café se\xadlls te\u200ba", "\ufeffThe \x1b[1mcafé\x1b[0m sells tea"],
)
def test_what_cannot_be_seen_changes_nothing(text):
    found, clean = parse_sentences([text, "The café sells tea"])
    assert (found.norms, found.lemmas, found.deps) == (clean.norms, clean.lemmas, clean.deps)
    assert all(text.startswith(word, start) for word, start in zip(found.words, found.starts, strict=True))


def test_lemmas_follow_the_tags():
    assert parse_sentences(["The geese ate leaves and Jompuses saw mice"])[0].lemmas[1:4] == [
        "goose",
        "eat",
        "leaf",
    ]


def test_sentences_of_like_meaning_have_like_vectors():
    vectors = embed_sentences(
        parse_sentences(["Dogs chase cats.", "A puppy pursued a kitten.", "Inflation raises prices."])
    )
    assert vectors.shape == (3, DIMENSIONS)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.1


def test_a_word_with_no_vector_still_tells_sentences_apart():
    assert get_word_vector("zqxvuk") is None
    same, again, other = embed_sentences(
        parse_sentences(["A zqxvuk sleeps.", "Zqxvuks sleep.", "A vrmblk sleeps."])
    )
    assert same @ again > 0.95 > 0.7 > same @ other


def test_configured_directory_has_priority_and_must_contain_a_model(monkeypatch, tmp_path):
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    with pytest.raises(ModelUnavailable, match="holds no spaCy model"):
        get_model_directory()
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.cfg").touch()
    assert get_model_directory() == tmp_path / "model"


def test_a_fetch_that_fails_says_how_to_supply_the_model(monkeypatch, tmp_path):
    async def raise_network_error(directory):
        raise OSError("network is unreachable")

    monkeypatch.delenv(VARIABLE, raising=False)
    monkeypatch.setattr("entails.syntax.model.find_spec", lambda name: None)
    monkeypatch.setattr("entails.syntax.model.user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr("entails.syntax.model._download_package", raise_network_error)
    with pytest.raises(ModelUnavailable, match=f"network is unreachable.*{VARIABLE}"):
        get_model_directory()
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]
