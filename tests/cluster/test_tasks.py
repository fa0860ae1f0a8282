import time
from functools import partial

import dask.array
import dask.bag
import numpy as np
import pytest

from wsd_dask import WsdError
from wsd_dask.cluster import connect
from wsd_dask.cluster.tasks import _Call
from wsd_dask.discrimination.rounds import run_here, run_in_rounds
from wsd_dask.options.cluster import ClusterOptions


@pytest.fixture
def cluster(processes):
    with connect(ClusterOptions(scheduler=processes.keep(1).address)) as cluster:
        yield cluster


def test_reduce_keeps_the_order_and_stream_is_lazy(cluster):
    assert cluster.gather(
        cluster.reduce("".join, cluster.map(str, range(30)), fan_in=3)
    ) == "".join(map(str, range(30)))
    items = iter(range(1_000))
    assert next(cluster.stream(abs, items)) == 0
    assert next(items) <= 2 * cluster.workers + 1


def test_map_starts_its_items_in_order(cluster):
    starts = cluster.gather(cluster.map(lambda _: time.monotonic_ns(), range(12)))
    assert starts == sorted(starts)


def test_worker_of_another_version_refuses_tasks(monkeypatch):
    call = _Call(abs, "abs")
    monkeypatch.setattr("wsd_dask.cluster.tasks.__version__", "0.0.1")
    with pytest.raises(WsdError, match=r"has wsd-dask 0\.0\.1"):
        call(-1)


def _weigh(weights, block):
    return (weights[:3] * block,)


def _remembered(dask_scheduler):
    spans = dask_scheduler.extensions["spans"].spans.values()
    messages = sum(len(each.recent_message_log) for each in dask_scheduler.stream_comms.values())
    return sum(len(span.groups) for span in spans) + len(dask_scheduler.tasks) + messages


@pytest.mark.parametrize("blocks", [4, 40], ids=["few tasks", "a tree of tasks"])
def test_the_scheduler_keeps_nothing_of_past_rounds(processes, cluster, blocks):
    def procedure():
        sizes = []
        for _ in range(60):
            (total,) = yield partial(_weigh, np.ones(1_000))
            assert total.tolist() == [sum(range(blocks))] * 3
            sizes.append(processes.client.run_on_scheduler(_remembered))
        return sizes

    with cluster.stage("fit"):
        jobs = {"word": (procedure(), *cluster.spread(abs, [range(blocks)]))}
        sizes = run_in_rounds(cluster, jobs)["word"].value
    assert min(sizes[-10:]) <= max(sizes[:10])


def _order_and_rounding(block):
    return [block], np.random.default_rng(block).standard_normal(100)


@pytest.mark.parametrize("blocks", [1, 5, 50])
def test_a_round_gives_the_very_sums_of_one_process(processes, blocks):
    def procedure():
        order, sums = yield _order_and_rounding
        return order, sums.tolist()

    with connect(ClusterOptions(scheduler=processes.keep(2).address)) as cluster:
        jobs = {"word": (procedure(), *cluster.spread(abs, [range(blocks)]))}
        found = run_in_rounds(cluster, jobs)["word"].value
    assert found[0] == [*range(blocks)]
    assert found == run_here(procedure(), range(blocks)).value


def test_compute_gives_a_future_for_each_part_of_a_collection(cluster):
    bag = dask.bag.from_sequence(range(6), npartitions=3).filter(bool).map(str)
    array = dask.array.arange(4).reshape(2, 2).rechunk(1)
    with cluster.stage("collections"):
        assert cluster.gather(cluster.compute(bag)) == [["1"], ["2", "3"], ["4", "5"]]
        assert [block.item() for block in cluster.gather(cluster.compute(array))] == [0, 1, 2, 3]
        assert cluster.gather(cluster.compute(dask.delayed(abs)(-1))) == [1]
        assert cluster.gather(cluster.compute([dask.delayed(abs)(-2)])) == [2]
        assert cluster.compute([]) == []


def test_map_passes_items_untouched_and_futures_as_values(cluster):
    items, one = [(len, "not a task"), [1], {"a": 2}], cluster.share(1)
    futures = cluster.map(lambda *arguments: arguments, items, one, [one, one], (len, "x"))
    assert cluster.gather(futures) == [(item, 1, [1, 1], (len, "x")) for item in items]
