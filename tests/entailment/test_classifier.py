"""The converted classifiers."""

import pytest

from entails.entailment.classifier import Classifier, get_classifier
from entails.entailment.conversion import convert_model
from entails.entailment.download import LARGE_MODEL, SMALL_MODEL, TOKENIZER_FILE, fetch_files

PREMISE = "The ferry leaves the harbour at noon on weekdays."
CLAIMS = ("A boat departs at midday.", "The ferry is painted blue.", "The ferry never leaves the harbour.")


@pytest.mark.parametrize("spec", [SMALL_MODEL, LARGE_MODEL], ids=["small", "large"])
def test_both_models_give_their_labels_in_one_order(spec):
    rows = [get_classifier(spec).classify_pair(PREMISE, claim) for claim in CLAIMS]
    assert [logits.index(max(logits)) for logits in rows] == [0, 1, 2]


def test_quantization_stays_close_to_float32(tmp_path):
    config_path, weights_path, tokenizer_path = fetch_files(SMALL_MODEL)
    convert_model(config_path, weights_path, tmp_path, quantize=False)
    (tmp_path / TOKENIZER_FILE).write_bytes(tokenizer_path.read_bytes())
    exact, quantized = Classifier(tmp_path), get_classifier(SMALL_MODEL)
    for claim in CLAIMS:
        assert quantized.classify_pair(PREMISE, claim) == pytest.approx(
            exact.classify_pair(PREMISE, claim), abs=0.4
        )


def test_a_pair_beyond_the_window_is_refused_and_not_truncated():
    assert get_classifier(SMALL_MODEL).classify_pair(PREMISE * 60, CLAIMS[0]) is None


def test_a_file_with_another_digest_is_refused():
    with pytest.raises(ValueError, match="SHA-256"):
        fetch_files(SMALL_MODEL._replace(digests=("0" * 64,) * 3))
