"""Times trilerp beside its peers, checks each result first, and judges the ratios.

A peer that is missing is reported. The exit status is 1 if a bar is missed or a result is wrong.
"""

import argparse
import importlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable

import cpu
import nvidia


def has_nvidia_gpu(program: str) -> bool:
    devices = json.loads(subprocess.check_output([program, "devices", "--json"]))
    return any(device["name"].startswith("cuda") and not device["problem"] for device in devices)


def main() -> int:
    def on_device(module: str, default: str) -> bool:
        return bool(importlib.import_module(module).run(args.device or default, args.filter))

    def from_python(module: str, *device: str) -> bool:
        return bool(importlib.import_module(module).run(*device, args.filter, args.seed))

    parts: dict[str, Callable[[], bool]] = {
        "gpu": lambda: nvidia.run(program, args.filter),
        "gpu-drivers": lambda: nvidia.against_cuda(program, args.filter),
        "gpu-python": lambda: from_python("gpu_calls"),
        "gpu-gradients": lambda: from_python("gradients", "cuda"),
        "gpu-marches": lambda: from_python("marches", "cuda"),
        "gpu-programs": lambda: from_python("programs", "cuda"),
        "gpu-textures": lambda: from_python("textures", "cuda"),
        "gpu-everyday": lambda: on_device("everyday_gpu", "cuda"),
        "cpu-libraries": lambda: cpu.run(cpu.against_libraries, program),
        "cpu-drivers": lambda: cpu.run(cpu.against_drivers, program),
        "cpu-itself": lambda: cpu.run(cpu.against_itself, program),
        "cpu-python": lambda: from_python("cpu_calls", args.device or "cpu"),
        "cpu-gradients": lambda: from_python("gradients", "cpu"),
        "cpu-marches": lambda: from_python("marches", "cpu"),
        "cpu-programs": lambda: from_python("programs", "cpu"),
        "cpu-textures": lambda: from_python("textures", "cpu"),
        "cpu-scans": lambda: from_python("scans"),
        "cpu-everyday": lambda: on_device("everyday_cpu", "cpu"),
        "cpu-cc": lambda: cpu.against_cc(program, args.device or "cpu", args.filter),
        "first-call": lambda: on_device("first_call", "cpu"),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--trilerp", default="trilerp", metavar="PATH", help="the command, if it is not on the PATH"
    )
    parser.add_argument("--part", choices=parts, action="append", help="only these tables")
    some_parts = "`gpu-everyday`, `cpu-python`, `cpu-everyday`, `cpu-cc` and `first-call`"
    parser.add_argument("--device", metavar="NAME", help=f"the device for {some_parts}, as in cpu:isa=avx2")
    parser.add_argument(
        "--filter",
        default="",
        metavar="TEXT",
        help=f"only the rows whose name holds this, in `gpu`, {some_parts}. The Python parts take GROUP/ROW.",
    )
    parser.add_argument("--seed", type=int, help="draws the rows of the Python parts at random")
    args = parser.parse_args()
    program = os.path.abspath(shutil.which(args.trilerp) or sys.exit(f"there is no command `{args.trilerp}`"))

    names = args.part or list(parts)
    if len(names) > 1:
        # A part may set the device and the libraries' threads for its whole process, so each gets its own.
        flags = [
            f"--{key}={value}" for key, value in vars(args).items() if key != "part" and value is not None
        ]
        statuses = [subprocess.call([sys.executable, __file__, f"--part={name}", *flags]) for name in names]
        return int(any(statuses))

    [name] = names
    unit = "CPU seconds" if name == "first-call" else "ms"
    print(f"\n{name}: times are in {unit}, and a ratio is the peer's time over trilerp's", flush=True)
    if name.startswith("gpu") and not has_nvidia_gpu(program):
        print("skipped: there is no NVIDIA GPU")
        return 0
    try:
        return int(not parts[name]())
    except ImportError as error:
        print(f"skipped: {error}")
        return 0
    except subprocess.CalledProcessError as error:
        print(f"FAILED: {error}")
        return 1


if __name__ == "__main__":
    sys.exit(main())
