"""The rows on the CPU: `trilerp bench` beside its peers, at equal thread counts."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ratios import Table
from workload import FLOAT_TOLERANCE, Weights, Workload, WrongResult, bspline, keys, linear

#: The two sides take turns, since a CPU's speed drifts.
ROUNDS = 3
#: That of `trilerp bench` on a CPU.
IMAGE_SIDE = 3840
KERNELS = (
    "2d-f32-linear-exact",
    "2d-f32-linear-fast",
    "2d-rgba8-linear-exact",
    "2d-f32-cubic-exact",
    "3d-f32-linear-exact",
    "3d-f32-march-fast",
    "stencil",
    "reduction",
    "divergent-loop",
)
LINE = "{:23} {:>9}  {:24} {:>9} {:>6} {:>5}  {}"

#: Gives a time in milliseconds.
Timer = Callable[[], float]


def milliseconds(work: Callable[[], object], runs: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) * 1e3

    return statistics.median(once() for _ in range(runs))


def opencv(work: Workload) -> Timer:
    import cv2

    cv2.setNumThreads(1)
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_LINEAR if work.weights is linear else cv2.INTER_CUBIC)
    matrix, output = np.column_stack(work.index_map()), np.zeros_like(work.texels)
    call = partial(cv2.warpAffine, work.texels, matrix, work.grid, output, flags, cv2.BORDER_REPLICATE)
    work.check(call(), FLOAT_TOLERANCE)
    return partial(milliseconds, call, 5)


def scipy(work: Workload) -> Timer:
    from scipy.ndimage import affine_transform

    (matrix, offset), texels = work.index_map(), work.texels[..., 0]
    options = {"order": 1 if work.weights is linear else 3, "mode": "nearest", "prefilter": False}
    call = partial(
        affine_transform, texels, matrix[::-1, ::-1], offset[::-1], output=np.zeros_like(texels), **options
    )
    work.check(call(), FLOAT_TOLERANCE)
    return partial(milliseconds, call, 1)


def pillow_shrink(channels: int) -> Timer:
    from PIL import Image

    texels = np.random.default_rng(0).integers(256, size=(IMAGE_SIDE, IMAGE_SIDE, channels), dtype=np.uint8)
    size = (IMAGE_SIDE * 3 // 10,) * 2
    return partial(
        milliseconds, partial(Image.fromarray(texels.squeeze()).resize, size, Image.Resampling.BILINEAR), 5
    )


@dataclass
class Bench:
    """A trilerp binary, and whether all has been well so far."""

    program: str
    failed: bool = False

    def ask(self, *arguments: str) -> Any:
        one_thread = dict.fromkeys(("TRILERP_THREADS", "LP_NUM_THREADS", "POCL_MAX_PTHREAD_COUNT"), "1")
        command = [self.program, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, env=os.environ | one_thread))

    def row(self, name: str, device: str = "cpu") -> Any:
        return self.ask("bench", "--device", device, "--filter", f"{name}$")["rows"][0]

    def timer(self, name: str, device: str = "cpu") -> Timer:
        return lambda: float(self.row(name, device)["ms"])

    def judge(self, name: str, times: tuple[float, float], peer: str, bar: float | None) -> float:
        """Prints a line, and gives the peer's time over trilerp's."""
        ours, theirs = times
        missed = bar is not None and theirs / ours < bar
        self.failed |= missed
        verdict = ("", "") if bar is None else (f"{bar:.2f}", "MISSED" if missed else "met")
        print(
            LINE.format(name, f"{ours:.1f}", peer, f"{theirs:.1f}", f"{theirs / ours:.2f}", *verdict),
            flush=True,
        )
        return theirs / ours


def in_turns(ours: Timer, theirs: Timer) -> tuple[float, float]:
    """The round whose ratio is the median."""
    return sorted(((ours(), theirs()) for _ in range(ROUNDS)), key=lambda pair: pair[1] / pair[0])[
        ROUNDS // 2
    ]


def against_libraries(bench: Bench) -> None:
    bars: list[tuple[str, Callable[[Workload], Timer], Weights, int, float]] = [
        ("2d-f32-linear-exact", opencv, linear, 1, 1.2),
        ("2d-f32-linear-exact", scipy, linear, 1, 15),
        ("2d-rgba8-linear-exact", opencv, linear, 4, 1.2),
        ("2d-f32-cubic-exact", opencv, keys, 1, 1),
        ("3d-f32-linear-exact", scipy, linear, 1, 10),
        ("3d-f32-bspline-exact", scipy, bspline, 1, 10),
    ]
    for name, peer, weights, channels, bar in bars:
        row = bench.row(name)
        try:
            timer = peer(Workload(row["input"][0], tuple(row["grid"]), channels, weights))
        except (ImportError, WrongResult) as error:
            bench.failed |= isinstance(error, WrongResult)
            print(f"{name}: no time for {peer.__name__}: {error}")
        else:
            bench.judge(name, in_turns(bench.timer(name), timer), peer.__name__, bar)
    for name, channels in [("shrink-u8", 1), ("shrink-rgb8", 3)]:
        bench.judge(name, in_turns(bench.timer(name), pillow_shrink(channels)), "Pillow", 2)


def against_drivers(bench: Bench) -> None:
    marks = {"lavapipe": "llvmpipe", "PoCL": "Portable Computing Language"}
    devices = bench.ask("devices")
    drivers = {
        peer: device["name"]
        for peer, mark in marks.items()
        for device in devices
        if mark in device["description"]
    }
    if len(drivers) < len(marks):
        print(f"no driver for {' or '.join(marks.keys() - drivers.keys())}")
        return
    ratios = []
    for name in KERNELS:
        theirs, peer = min((bench.timer(name, device)(), peer) for peer, device in drivers.items())
        ratios.append(bench.judge(name, (bench.timer(name)(), theirs), peer, None))
    bench.judge("geometric mean", (1, statistics.geometric_mean(ratios)), "the faster driver", 1.5)


def against_itself(bench: Bench) -> None:
    for name in KERNELS:
        times = in_turns(bench.timer(name, "cpu:threads=2"), bench.timer(name))
        bench.judge(name, times, "one thread, against two", 1.7)
    for name in KERNELS:
        bench.judge(
            name, (bench.timer(name, "interp")(), bench.timer(name)()), "native, against interp", 1 / 8
        )


def against_cc(program: str, device: str, name_filter: str) -> bool:
    """Every row, beside the same through the C compiler. The two run at once, on one thread each."""

    def rows(device: str) -> Any:
        return Bench(program).ask("bench", "--device", device, "--filter", name_filter)["rows"]

    through_cc = device + ("," if ":" in device else ":") + "compiler=cc"
    with ThreadPoolExecutor() as pool:
        own_rows, cc_rows = pool.map(rows, [device, through_cc])
    table = Table("cc")
    for ours, theirs in zip(own_rows, cc_rows, strict=True):
        # These rows print CUDA source, whatever the device.
        if not ours["name"].startswith("compile-"):
            table.add(ours["name"], ours["ms"], theirs["ms"], 1)
    return table.is_well


def run(part: Callable[[Bench], None], program: str) -> bool:
    bench = Bench(program)
    print(LINE.format("row", "trilerp", "peer", "time", "ratio", "bar", "").rstrip())
    part(bench)
    return not bench.failed
