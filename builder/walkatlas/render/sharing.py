"""Sharing work out among the processes of a build, which meet only in the cache."""

from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import TypeVar

from filelock import BaseFileLock, Timeout

from walkatlas.caching.store import Cache
from walkatlas.devices import process_rank

Task = TypeVar("Task")
Result = TypeVar("Result")


def share_out(
    cache: Cache,
    tasks: Mapping[str, Task],
    compute: Callable[[Task], Result],
    store: Callable[[Result], object] = lambda _: None,
    threads: int = 0,
    wait: bool = True,
) -> None:
    """Computes and stores each task under the lock of its key, beginning with this process's share.

    `compute` must skip what another process has done meanwhile. With `threads`, that many results are stored while
    the next is computed. A task that another process holds is left to it or, with `wait`, is taken up last, since its
    holder may yet die.
    """
    (rank, ranks), keys = process_rank(), list(tasks)
    start, held_by_others = len(keys) * rank // ranks, []
    # Only this thread takes and releases locks, as filelock requires.
    storing: deque[tuple[BaseFileLock, Future[object]]] = deque()
    with ExitStack() as locks, ThreadPoolExecutor(max(threads, 1)) as pool:
        for key in keys[start:] + keys[:start]:
            try:
                (lock := cache.lock(key)).acquire(blocking=False)
            except Timeout:
                held_by_others.append(key)
                continue
            locks.callback(lock.release)
            storing.append((lock, pool.submit(store, compute(tasks[key]))))
            if len(storing) > threads:
                lock, stored = storing.popleft()
                stored.result()
                lock.release()
        for _, stored in storing:
            stored.result()
    for key in held_by_others if wait else ():
        with cache.lock(key):
            store(compute(tasks[key]))
