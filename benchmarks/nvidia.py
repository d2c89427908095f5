"""The rows on an NVIDIA GPU: `trilerp bench`, and each row's peers on the same card."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import peers
import renderer_peers
import shoc
from ratios import Table
from workload import Weights, Workload, WrongResult, bspline, keys, lagrange, linear

#: One row of `trilerp bench --json`, and the path of that program.
Row = dict[str, Any]
Peer = tuple[str, Callable[[Workload], float]]


@dataclass(frozen=True)
class Bar:
    """The least that the peer's time, divided by trilerp's, may be. The others only compete to be the best."""

    ratio: float
    peer: str
    measure: Callable[[Row], float]
    others: tuple["Bar", ...] = ()

    def beside(self, *others: tuple[Peer, Weights]) -> "Bar":
        return replace(self, others=tuple(sampling(0, peer, weights) for peer, weights in others))


def sampling(
    ratio: float, peer: Peer, weights: Weights = linear, channels: int = 1, marches: bool = False
) -> Bar:
    """A bar whose peer gets the sizes that trilerp reports."""
    name, time = peer
    return Bar(
        ratio,
        name,
        lambda row: time(Workload(row["input"][0], tuple(row["grid"]), channels, weights, marches)),
    )


NPP, CUPY, PYTORCH = ("NPP", peers.npp), ("CuPy", peers.cupy), ("PyTorch", peers.grid_sample)
DRJIT_HARDWARE = "Dr.Jit hardware", partial(peers.drjit, hardware=True)
DRJIT_SOFTWARE = "Dr.Jit software", partial(peers.drjit, hardware=False)

BARS = {
    "2d-f32-linear-exact": sampling(1.35, NPP).beside(
        (DRJIT_SOFTWARE, linear), (CUPY, linear), (PYTORCH, linear)
    ),
    "2d-f32-linear-fast": sampling(1.5, DRJIT_HARDWARE),
    "2d-f32-linear-fast-8x8": sampling(2.5, ("wgpu on Vulkan", partial(peers.wgpu_vulkan, workgroup_side=8))),
    "2d-rgba8-linear-fast": sampling(2.0, NPP, channels=4),
    "2d-rgba8-linear-exact": sampling(1.2, NPP, channels=4),
    "2d-rgb8-linear-exact": sampling(1.8, NPP, channels=3),
    "2d-f32-cubic-exact": sampling(1.6, NPP, lagrange).beside((DRJIT_SOFTWARE, bspline), (PYTORCH, keys)),
    "2d-f32-bspline-fast": sampling(1.0, DRJIT_HARDWARE, bspline),
    "3d-f32-linear-fast": sampling(1.1, DRJIT_HARDWARE).beside((PYTORCH, linear)),
    "3d-f32-linear-exact": sampling(1.25, DRJIT_SOFTWARE).beside((CUPY, linear)),
    "3d-f32-bspline-fast": sampling(0.9, DRJIT_HARDWARE, bspline),
    "3d-f32-bspline-exact": sampling(2.2, CUPY, bspline).beside((DRJIT_SOFTWARE, bspline)),
    "3d-f32-march-fast": sampling(0.95, ("CUDA by hand", peers.cuda_march), marches=True),
    "nanovdb-coherent": Bar(
        0.9, "NanoVDB", lambda row: renderer_peers.nanovdb(row["program"], is_random=False)
    ),
    "nanovdb-random": Bar(0.9, "NanoVDB", lambda row: renderer_peers.nanovdb(row["program"], is_random=True)),
    "shoc-texels-linear": Bar(0.95, "CUDA by hand", lambda _: shoc.read_texels((1, 1), (1, 0))),
    "shoc-texels-cached": Bar(0.95, "CUDA by hand", lambda _: shoc.read_texels((1, 1), (0, 0))),
    "shoc-texels-random": Bar(0.95, "CUDA by hand", lambda _: shoc.read_texels((3, 5), (29, 11))),
    "shoc-spmv-csr": Bar(0.95, "CUDA by hand", lambda _: shoc.spmv("csr")),
    "shoc-spmv-ellpack": Bar(0.95, "CUDA by hand", lambda _: shoc.spmv("ellpack")),
    "shoc-lennard-jones": Bar(0.95, "CUDA by hand", lambda _: shoc.lennard_jones()),
    "primitive-sum": Bar(0.9, "PyTorch", lambda _: renderer_peers.pytorch("sum")),
    "primitive-scan": Bar(0.9, "PyTorch", lambda _: renderer_peers.pytorch("scan")),
    "primitive-compact": Bar(0.9, "PyTorch", lambda _: renderer_peers.pytorch("compact")),
    "primitive-sort": Bar(0.75, "PyTorch", lambda _: renderer_peers.pytorch("sort")),
    "launch-prepared": Bar(0.5, "cuLaunchKernel", lambda _: peers.bare_launch()),
    "launch-builder": Bar(0.5, "cuLaunchKernel", lambda _: peers.bare_launch()),
    "compile-100-lines": Bar(1.0, "a fixed budget", lambda _: 10.0),
    "compile-1000-lines": Bar(1.0, "a fixed budget", lambda _: 100.0),
}

LINE = "{:23} {:9} {:>8} {:>8}  {:16} {:>8} {:>6} {:>5} {:>7}  {}"


def compare(row: Row) -> bool:
    """Prints one line of the table, and returns whether all is well."""
    bar, times, remarks, is_well = BARS[row["name"]], {}, [], True
    for each in (bar, *bar.others):
        try:
            times[each.peer] = each.measure(row)
        except WrongResult as error:
            is_well = False
            remarks.append(f"{each.peer} is WRONG: {error}")
        except Exception as error:  # noqa: BLE001 - each library has its own errors
            remarks.append(f"no {each.peer}: {type(error).__name__}: {error}")
    peer_ms = ratio = ""
    if (measured := times.pop(bar.peer, None)) is not None:
        peer_ms, ratio, is_met = (
            f"{measured:.4f}",
            f"{measured / row['ms']:.2f}",
            measured / row["ms"] >= bar.ratio,
        )
        is_well &= is_met
        remarks.insert(0, "met" if is_met else "MISSED")
    remarks.extend(f"{peer} {time:.4f}" for peer, time in times.items())
    best = min(filter(None, [measured, *times.values()]), default=None)
    floor = f"{row['ms'] / row['floor_ms']:.2f}" if row.get("floor_ms") else ""
    cells = (
        row["name"],
        row.get("path", ""),
        floor,
        f"{row['ms']:.4f}",
        bar.peer,
        peer_ms,
        ratio,
        f"{bar.ratio:.2f}",
    )
    print(LINE.format(*cells, f"{best / row['ms']:.2f}" if best else "", "; ".join(remarks)), flush=True)
    return is_well


def bench(program: str, device: str, wanted: str) -> Any:
    command = [program, "bench", "--json", "--device", device, f"--filter={wanted}"]
    return json.loads(subprocess.check_output(command))


def run(program: str, wanted: str) -> bool:
    """Times the rows whose name holds `wanted`."""
    report = bench(program, "cuda", wanted)
    print(report["description"])
    print(
        LINE.format(
            "row", "path", "x floor", "trilerp", "peer", "time", "ratio", "bar", "to best", ""
        ).rstrip()
    )
    outcomes = [compare(row | {"program": program}) for row in report["rows"] if row["name"] in BARS]
    return all(outcomes)


def against_cuda(program: str, wanted: str) -> bool:
    """The `exact` rows and the primitives on the other drivers, beside the same on `cuda`."""

    def times(device: str, name_part: str) -> dict[str, float]:
        return {row["name"]: row["ms"] for row in bench(program, device, name_part)["rows"]}

    table = Table("cuda")
    for name_part, devices, bar in [("-exact", ["wgpu", "opencl"], 0.5), ("primitive-", ["wgpu"], 0.35)]:
        if wanted in name_part:
            on_cuda = times("cuda", name_part)
            for device in devices:
                for name, time in times(device, name_part).items():
                    table.add(f"{device} {name}", time, on_cuda[name], bar)
    return table.is_well
