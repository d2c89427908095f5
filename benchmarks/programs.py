"""Recorded programs: what a pass costs the host, and examples/fluid.py beside the same solver in Warp and Taichi."""

import importlib
import runpy
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import calls
import trilerp
from calls import Call, Group, Random, Row

EXAMPLE = runpy.run_path(str(Path(__file__).parents[1] / "examples/fluid.py"))
#: Steps in each call.
STEPS = 10
MOST_MICROSECONDS = 3


def recorded(shape: tuple[int, int], device: str) -> tuple[Any, trilerp.Program]:
    fluid = EXAMPLE["Fluid"](shape, device)
    with trilerp.record(device) as step:
        fluid.step()
    return fluid, step


def host_time(device: str) -> bool:
    """On a grid of 8 x 8, with a jet that changes or stays. A GPU is not waited for."""
    _, step = recorded((8, 8), device)
    passes, is_met = len(step.passes), True
    for name, call in (
        ("as it is", step.run),
        ("with a new uniform", lambda: step.set(jet={"at": (0.3, 0.5)}).run()),
    ):
        seconds = []
        for _ in range(200):
            step.device.wait()
            start = time.perf_counter()
            call()
            seconds.append(time.perf_counter() - start)
        each = 1e6 * float(np.median(seconds)) / passes
        is_met &= each <= MOST_MICROSECONDS
        verdict = "met" if each <= MOST_MICROSECONDS else "MISSED"
        print(
            f"a step of {passes} passes, {name}: {each:.2f} us a pass; the bar is {MOST_MICROSECONDS}: {verdict}"
        )
    return is_met


def peer(module: str, shape: tuple[int, int]) -> Call | None:
    try:
        return importlib.import_module(module).solver(shape, EXAMPLE["JET"], EXAMPLE["RELAXATIONS"], STEPS)
    except ImportError:
        return None


def solvers(device: str, random: Random | None) -> Iterator[Row]:
    shapes = [(32, 32), (128, 128), (256, 512), (1024, 1024)]
    for height, width in shapes if random is None else random.integers(16, 1000, (4, 2)).tolist():
        fluid, step = recorded((height, width), device)

        def ours(fluid: Any = fluid, step: trilerp.Program = step) -> Any:
            step.run(times=STEPS)
            return fluid.dye

        peers = {name: peer(f"fluid_{name.lower()}", (height, width)) for name in ("Warp", "Taichi")}
        if peers["Warp"] is None:
            raise ImportError("there is no Warp")
        yield Row(f"{STEPS} steps of {height} x {width}", ours, peers)


def run(device: str, name_filter: str, seed: int | None) -> bool:
    is_well = host_time(device)
    if device.startswith("cpu"):
        group = Group("A fluid solver", "Warp", partial(solvers, device), least=1, mean=1)
        is_well &= calls.run([group], name_filter, seed, lambda: None)
    return is_well
