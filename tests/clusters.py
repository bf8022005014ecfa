"""A real Dask cluster of two processes, on loopback."""

from contextlib import contextmanager

from distributed import Client, LocalCluster


@contextmanager
def two_workers(folder, threads, **options):
    where = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": folder}
    size = {"n_workers": 2, "threads_per_worker": threads, "memory_limit": "2GiB"}
    with (
        LocalCluster(**where, **size, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client
