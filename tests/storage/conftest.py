import pytest

from storage.rows import open_store


@pytest.fixture(params=["memory", "disk"])
def store(request, tmp_path):
    opened = open_store(tmp_path / "kb" if request.param == "disk" else None)
    yield opened
    opened.close()
