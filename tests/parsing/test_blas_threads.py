import pytest
from threadpoolctl import ThreadpoolController

from entails.syntax.neural.threads import limit_blas_threads
from entails.syntax.parser import parse_sentences


def test_the_limit_is_restored_when_the_last_holder_exits():
    parse_sentences(["Birds fly."])
    controller = ThreadpoolController().select(threading_layer="pthreads")
    if not len(controller):
        pytest.skip("NumPy's BLAS library has no thread pool of its own")

    def get_thread_counts():
        return {library.num_threads for library in controller.lib_controllers}

    with controller.limit(limits=2):
        first, second = limit_blas_threads(), limit_blas_threads()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert 1 in get_thread_counts()  # SciPy may have loaded a second library.
        second.__exit__(None, None, None)
        assert get_thread_counts() == {2}
