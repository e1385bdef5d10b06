import numpy as np
import pytest

from entails.storage.ids import LOW_BITS
from entails.storage.keywords import MAX_CANDIDATES, KeywordStatistics, rank_sentences


@pytest.mark.parametrize("seed", range(10))
def test_pruning_keeps_the_best_sentences(seed):
    generator, sentence_count = np.random.default_rng(seed), 5 * MAX_CANDIDATES
    rows = np.arange(sentence_count) << LOW_BITS | generator.integers(3, 9, sentence_count)
    shares = {"rare": 0.001, "uncommon": 0.1, "common": 0.25, "frequent": 0.5}
    postings = {term: rows[generator.random(sentence_count) < share] for term, share in shares.items()}
    frequencies = {term: len(term_rows) for term, term_rows in postings.items()}
    statistics = KeywordStatistics(sentence_count, 6 * sentence_count, frequencies)
    unpruned = rank_sentences(postings, statistics, sentence_count)
    assert len(unpruned) > 1_000
    for count in (1, 5, 50):
        assert rank_sentences(postings, statistics, count) == unpruned[:count]
