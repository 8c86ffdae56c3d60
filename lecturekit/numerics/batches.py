"""Long jobs, done a batch at a time: seeds, threads and a progress bar."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from numbers import Integral
from time import monotonic, process_time
from typing import Any

import numpy as np

from .arrays import Array
from .inputs import generator, whole

CHUNK = 2**16  # observations drawn from one stream; a change alters every seeded result
MOST_DRAWS = 10**11  # about an hour's work


def in_batches(job: Callable, reps: int, size: int, seed: Any, threads: Any, together: int) -> dict:
    """Return the arrays that a job gives, joined, for `reps` replications of a size.

    The job gets up to `together` chunks at a time, each as (random generator, replications).
    """
    whole("n × reps", size * reps, most=MOST_DRAWS)
    rng, chunk = generator(seed), max(1, CHUNK // size)
    entropy: Any = seed if isinstance(seed, Integral) else rng.integers(2**63, size=2).tolist()
    rows = chunk * (min(together, 1 + reps // (4 * chunk)) if chunk > 1 else 1)

    # Chunks and their seeds depend on the request alone, never on the threads that run them.
    def stream(first: int) -> tuple[np.random.Generator, int]:
        sequence = np.random.SeedSequence(entropy, spawn_key=(first // chunk,))
        return np.random.Generator(np.random.SFC64(sequence)), min(chunk, reps - first)

    def run(first: int) -> dict[str, Array]:
        return job([stream(i) for i in range(first, min(first + rows, reps), chunk)])

    usual = min(os.cpu_count() or 1, 8)
    threads = usual if threads is None else whole("threads", threads, most=256)
    threads = min(threads, max(1, 10**7 // size))  # long samples share the memory
    joined: dict[str, Array] = {}
    firsts = range(0, reps, rows)
    with closing(_in_order(run, firsts, threads)) as results:
        for result, first in zip(_with_progress(results, len(firsts)), firsts, strict=True):
            for name, values in result.items():
                if not first:
                    joined[name] = np.empty((reps, *values.shape[1:]))
                joined[name][first : first + rows] = values
    for values in joined.values():
        values.flags.writeable = False
    return joined


def _in_order(run: Callable, jobs: range, threads: int) -> Any:
    """Yield each job's result. Few jobs wait at a time, so an interrupt stops the rest."""
    if threads == 1 or len(jobs) < 4 or sys.platform == "emscripten":  # a browser has no threads
        yield from map(run, jobs)
        return
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future] = deque()
    try:
        for job in jobs:
            waiting.append(pool.submit(run, job))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _with_progress(results: Iterator[Any], total: int) -> Iterator[Any]:
    """Yield the results, with a progress bar once the run has proved long."""
    wall, work = monotonic(), process_time()
    for done, result in enumerate(results, 1):
        yield result
        # A short run that merely waits on a busy machine must not print a bar into a notebook.
        elapsed = min(monotonic() - wall, process_time() - work)
        if elapsed > 1 and elapsed * (total - done) / done > 2:
            from tqdm import tqdm

            yield from tqdm(results, "Batches of samples", total, leave=False, initial=done)
