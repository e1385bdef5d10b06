import pytest

from entails import KnowledgeBase


@pytest.fixture(params=[None, 2], ids=["plain", "sharded"])
def any_kb(request, tmp_path):
    with KnowledgeBase(tmp_path / "kb", shards=request.param, workers=1) as kb:
        yield kb
