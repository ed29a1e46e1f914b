import asyncio
import os
import signal
import time

import pytest

from recon_srl import Embedder, Inducer, ReconError
from recon_srl.common import parallel
from recon_srl.common.parallel import open_mapper
from recon_srl.corpus import Reader

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as local_cluster:
        yield local_cluster


def test_stream_recovers_from_worker_failure(cluster, model, demo_sentences, encoder, empty_cache):
    with open_mapper(cluster.scheduler_address) as mapper:
        remote = Inducer(embedder=Embedder(name=encoder)).fit(demo_sentences, mapper=mapper)
        assert remote.labels_ == model.labels_

        stream = remote.stream(demo_sentences * 36, mapper=mapper)
        labelled = [next(stream)]
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        labelled += stream
    assert [label for _, labels in labelled for label in labels] == model.labels_ * 36


def test_remote_parsing_matches_local_parsing(cluster, tmp_path, monkeypatch):
    pytest.importorskip("en_core_web_sm")
    (path := tmp_path / "story.txt").write_text("The baker sold bread. Her son ate it.")
    reader = Reader(parser="en_core_web_sm")
    with open_mapper(cluster.scheduler_address) as mapper:
        remote = list(reader.sentences(path, mapper=mapper))
    monkeypatch.setenv("RECON_SRL_CACHE", str(tmp_path / "cache"))
    assert len(remote) == 2
    assert remote == list(reader.sentences(path))


@pytest.fixture
def empty_cluster(monkeypatch):
    monkeypatch.setattr(parallel, "_POLL_INTERVAL_SECONDS", 0.05)
    monkeypatch.setattr(parallel, "WORKER_TIMEOUT_SECONDS", 0.2)
    with distributed.LocalCluster(
        n_workers=0,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as local_cluster:
        yield local_cluster


def scale_cluster(local_cluster, worker_count):
    local_cluster.scale(worker_count)
    local_cluster.sync(local_cluster._correct_state)


def test_mapper_warns_and_times_out_without_workers(empty_cluster, caplog):
    with (
        open_mapper(empty_cluster.scheduler_address) as mapper,
        pytest.raises(ReconError, match=r"no workers for 0\.2 s"),
    ):
        list(mapper(abs, [-1]))
    assert "has no workers. Waiting up to 0.2 s" in caplog.text


@pytest.mark.parametrize("item_count", [3, 20])
def test_mapper_times_out_after_last_worker_stops(empty_cluster, item_count):
    scale_cluster(empty_cluster, 1)
    with open_mapper(empty_cluster.scheduler_address) as mapper:
        results = mapper(abs, range(item_count))
        assert next(results) == 0
        scale_cluster(empty_cluster, 0)
        with pytest.raises(ReconError, match="no workers"):
            list(results)


def test_mapper_resumes_when_worker_joins(empty_cluster, monkeypatch):
    monkeypatch.setattr(parallel, "WORKER_TIMEOUT_SECONDS", 60)
    monkeypatch.setattr(parallel.logger, "warning", lambda *_: empty_cluster.scale(1))
    with open_mapper(empty_cluster.scheduler_address) as mapper:
        assert list(mapper(abs, range(0, -9, -1))) == list(range(9))


def test_worker_timeout_does_not_apply_to_running_shard(empty_cluster):
    def raise_timeout(_):
        raise TimeoutError("raised by the shard")

    scale_cluster(empty_cluster, 1)
    with open_mapper(empty_cluster.scheduler_address) as mapper:
        assert list(mapper(time.sleep, [0.5])) == [None]
        with pytest.raises(TimeoutError, match="raised by the shard"):
            list(mapper(raise_timeout, [0]))


def test_mapper_completes_transfer_longer_than_poll_interval(empty_cluster, monkeypatch):
    gather = distributed.Client._gather_remote
    transfers = []

    async def gather_slowly(*arguments):
        transfers.append(arguments)
        assert len(transfers) == 1
        await asyncio.sleep(0.3)
        return await gather(*arguments)

    monkeypatch.setattr(distributed.Client, "_gather_remote", gather_slowly)
    scale_cluster(empty_cluster, 1)
    with open_mapper(empty_cluster.scheduler_address) as mapper:
        assert list(mapper(abs, [-1])) == [1]
