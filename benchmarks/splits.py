"""The one split of every data set: 60% to train on, 20% to choose thresholds, 20% to report."""

from hashlib import blake2b


def get_split(key):
    """Return "train", "dev" or "test" for `key`, which is a document's id, title or first premise."""
    bucket = int.from_bytes(blake2b(str(key).encode(), digest_size=8).digest()) % 5
    return ("train", "train", "train", "dev", "test")[bucket]
