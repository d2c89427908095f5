"""Times calls from Python beside their peers, in groups that each have a bar."""

import math
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

LINE = "{:52} {:>9} {:>9} {:>6}  {}"
#: Short calls are made back to back for at least this long, as in a user's loop.
BATCH_SECONDS = 0.004
#: A row gets between these numbers of rounds, as many as fit in its time.
ROUNDS = (3, 25)
ROW_SECONDS = 0.6
#: A point within rounding of an edge or a tie may fall on either side of it.
OUTLIERS = 1e-3

Call: TypeAlias = Callable[[], Any]
Random: TypeAlias = np.random.Generator


@dataclass
class Row:
    name: str
    ours: Call
    #: By name. One that is `None` is not installed, or lacks this call.
    peers: dict[str, Call | None]
    tolerance: float = 1e-3
    #: What the result is checked against, where the peers are too coarse for that.
    reference: Call | None = None


@dataclass
class Group:
    title: str
    #: The peer to which the bars apply.
    peer: str
    #: Its fixed rows, and given a generator, some that are drawn at random in their place.
    rows: Callable[[Random | None], Iterator[Row]]
    least: float = 0
    mean: float = 0


def on_host(result: Any) -> Any:
    """Any library's array as NumPy's."""
    result = result.cpu() if hasattr(result, "cpu") else result
    return np.array(result.get() if hasattr(result, "get") else result)


def share_that_differs(actual: Any, expected: Any, tolerance: float) -> float:
    difference = np.subtract(actual, expected.reshape(actual.shape), dtype=np.result_type(actual, "f4"))
    return float(np.mean(~(np.abs(difference) <= tolerance)))


def least_milliseconds(calls: list[Call], wait: Callable[[], None]) -> list[float]:
    """The calls take turns, since a machine's speed drifts."""

    def seconds(call: Call, count: int) -> float:
        wait()
        start = time.perf_counter()
        for _ in range(count):
            call()
        wait()
        return (time.perf_counter() - start) / count

    start = time.perf_counter()
    rounds = [[seconds(call, 1) for call in calls]]
    counts = [math.ceil(BATCH_SECONDS / once) for once in rounds[0]]
    while len(rounds) < ROUNDS[0] or len(rounds) < ROUNDS[1] and time.perf_counter() - start < ROW_SECONDS:
        rounds.append([seconds(call, count) for call, count in zip(calls, counts, strict=True)])
    return [1e3 * min(times) for times in zip(*rounds, strict=True)]


def peak_mebibytes(call: Call) -> int:
    """Of PyTorch's memory on a GPU."""
    import torch

    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    call()
    return int(torch.cuda.max_memory_allocated() - before) >> 20


def measure(row: Row, main_peer: str, wait: Callable[[], None]) -> dict[str, float] | None:
    """The ratio to each peer, or `None` if a result differs."""
    peers = {name: call for name, call in row.peers.items() if call}
    actual = on_host(row.ours())
    for name, call in ({"the reference": row.reference} if row.reference else peers).items():
        if (wrong := share_that_differs(actual, on_host(call()), row.tolerance)) > OUTLIERS:
            print(f"{row.name:52} WRONG: {wrong:.2%} of the results differ from {name}'s", flush=True)
            return None
    ours, *others = least_milliseconds([row.ours, *peers.values()], wait)
    times = dict(zip(peers, others, strict=True))
    ratios = {name: theirs / ours for name, theirs in times.items()}
    rest = ", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items() if name != main_peer)
    figures = (f"{ours:.4f}", f"{times[main_peer]:.4f}", f"{ratios[main_peer]:.2f}")
    print(LINE.format(row.name, *figures, rest).rstrip(), flush=True)
    return ratios


def run_group(group: Group, rows: Iterable[Row], wait: Callable[[], None]) -> bool:
    measured: list[dict[str, float] | None] = []
    for row in rows:
        if not measured:
            print("\n" + LINE.format(group.title, "trilerp", group.peer, "ratio", "others"))
        measured.append(measure(row, group.peer, wait))
    is_well = None not in measured
    for peer in dict.fromkeys(name for ratios in measured for name in ratios or ()):
        own = [ratios[peer] for ratios in measured if ratios and peer in ratios]
        mean, least = statistics.geometric_mean(own), min(own)
        verdict = ""
        if peer == group.peer:
            is_met = mean >= group.mean and least >= group.least
            is_well &= is_met
            verdict = f"; the bars are {group.mean:g} and {group.least:g}: {'met' if is_met else 'MISSED'}"
        print(f"  beside {peer}: mean {mean:.2f}, worst {least:.2f}{verdict}", flush=True)
    return is_well


def run(groups: list[Group], name_filter: str, seed: int | None, wait: Callable[[], None]) -> bool:
    """`name_filter` is a part of a group's title, and then after a slash, a part of a row's name."""
    title, _, name = name_filter.partition("/")
    is_well = True
    for group in groups:
        if title in group.title:
            random = None if seed is None else np.random.default_rng([seed, *group.title.encode()])
            try:
                is_well &= run_group(group, (row for row in group.rows(random) if name in row.name), wait)
            except ImportError as error:
                print(f"\n{group.title}: skipped: {error}")
    return is_well
