import multiprocessing
import os
import signal
import time

import pytest

from presidio_ko._support.outputs import atomic_file
from presidio_ko.errors import ModelError
from presidio_ko.runs import workers
from presidio_ko.runs.workers import Lost, map_in_processes

forks = pytest.mark.skipif(workers.START_METHOD != "fork", reason="needs fork")


@forks
@pytest.mark.parametrize("jobs", [1, 3])
def test_a_crash_loses_one_item_only(jobs):
    def work(number):
        if number == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return number * 10

    results = dict(map_in_processes(work, iter(range(6)), jobs=jobs))
    assert "died" in results.pop(2).cause
    assert results == {0: 0, 1: 10, 3: 30, 4: 40, 5: 50}
    assert not multiprocessing.active_children()


@forks
def test_a_slow_item_is_stopped_and_leaves_no_file(tmp_path):
    def work(name):
        with atomic_file(tmp_path / name):
            time.sleep(600 if name == "slow" else 0)

    results = dict(map_in_processes(work, ["slow", "a", "b"], jobs=2, seconds=2))
    late = Lost("It was not finished within the limit of 2 seconds.")
    assert results == {"slow": late, "a": None, "b": None}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


@forks
def test_an_exception_ends_all_work():
    def work(seconds):
        time.sleep(seconds)
        raise ModelError("The model is damaged.")

    with pytest.raises(ModelError, match="damaged"):
        list(map_in_processes(work, [600, 0], jobs=2))
    assert not multiprocessing.active_children()


def test_spawned_processes_do_the_same(monkeypatch):
    monkeypatch.setattr(workers, "START_METHOD", "spawn")
    assert dict(map_in_processes(abs, [-1, -2, 3], jobs=1)) == {-1: 1, -2: 2, 3: 3}
