"""The clock of docs/measuring.md, for functions of tensors."""

import ctypes
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import torch
from torch import Tensor

WARM_UPS, MIN_ROUNDS, MAX_ROUNDS = 2, 11, 101
TIME_EACH_US = 20_000  # rounds go on until the average contender has run for this long
TIMES_L2 = 8  # the copies of an input fill the cache this many times
DELAYS = [500_000 * 2**i for i in range(12)]  # in cycles: from about 0.3 ms to about a second

Function = Callable[..., Any]


def copies_of(inputs: Sequence[Tensor]) -> Iterator[list[Tensor]]:
    """Yields copies in rotation: so many that each has left the cache before its next turn."""
    cache = torch.cuda.get_device_properties().L2_cache_size
    count = max(2, math.ceil(TIMES_L2 * cache / sum(t.nbytes for t in inputs)))
    pools = []
    for t in inputs:
        padded = math.ceil(t.nbytes / 256) * 256 // t.itemsize
        pools.append(
            t.new_empty(count, padded)[:, : t.numel()].unflatten(1, t.shape).copy_(t.detach())
        )
    for pool in pools:
        pool.amax()  # copying leaves lines to write back, which a timed call would pay for
    for i in cycle(range(count)):
        yield [pool[i] for pool in pools]


def unpin_cache() -> None:
    """torch.compile loads with evict_last. Such lines would outlast all our copies in the cache."""
    ctypes.CDLL("libcuda.so.1").cuCtxResetPersistingL2Cache()


def gpu_time(function: Function, copies: Iterator[list[Tensor]]) -> tuple[float, Any]:
    """The microseconds of one call on the GPU, with none of Python's in them, and its result."""
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    for cycles in DELAYS:
        unpin_cache()
        earlier = next(copies)[0].clone()  # every call starts with a copy's output in the cache
        inputs = next(copies)
        torch.cuda._sleep(cycles)  # the delay kernel
        start.record()
        result = function(*inputs)
        stop.record()
        gpu_waited = start.query()  # the clock started before all the work was enqueued
        stop.synchronize()
        if not gpu_waited:
            return 1000 * start.elapsed_time(stop), result
        del earlier, result
    raise RuntimeError("the function waits for the GPU, so this clock cannot time it")


def host_time(function: Function, copies: Iterator[list[Tensor]]) -> tuple[float, Any]:
    """The microseconds that the host needs to enqueue a call, as a mean of 20, and its result."""
    inputs = next(copies)
    torch.cuda.synchronize()  # with an empty queue, no launch has to wait
    start = time.perf_counter()
    for _ in range(20):
        result = function(*inputs)
    return 1e6 * (time.perf_counter() - start) / 20, result


def time_in_turns(
    contenders: Mapping[str, Function], inputs: Sequence[Tensor], clock: Function = gpu_time
) -> dict[str, list[float]]:
    """Each contender's times, in ascending order."""
    names, copies = list(contenders), copies_of(inputs)
    for name in names * WARM_UPS:
        contenders[name](*next(copies))

    times: dict[str, list[float]] = {name: [] for name in names}
    outputs: dict[str, Any] = {}
    for round_number in range(MAX_ROUNDS):
        if round_number >= MIN_ROUNDS and sum(map(sum, times.values())) > TIME_EACH_US * len(names):
            break
        first = round_number % len(names)
        for name in names[first:] + names[:first]:
            outputs[name] = None  # freed only now, so that each keeps an output of its own
            microseconds, outputs[name] = clock(contenders[name], copies)
            times[name].append(microseconds)
    return {name: sorted(times[name]) for name in names}
