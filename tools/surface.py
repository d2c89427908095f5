"""Prints every public Rust item, Python name, flag and environment variable. CI compares that with surface.txt.

    cargo doc --package trilerp --no-deps && pip install . && python tools/surface.py > tools/surface.txt

check_surface.py then checks that the file has lost nothing since the last release.
"""

import html
import importlib
import inspect
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = ROOT / "target" / "doc" / "trilerp"


def plain(markup: str) -> str:
    spaced = re.sub(r"<summary.*?</summary>|<a href=\"#\" class=\"tooltip\".*?</a>", "", markup).replace(
        "<div", " <div"
    )
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", spaced)).split())


def rust() -> Iterator[str]:
    """Each declaration, and each header of an implementation or a method, but for those of blanket ones."""
    for link in re.findall(r'<li><a href="([\w/]+\.\w+\.html)"', (PAGES / "all.html").read_text("utf-8")):
        # These are other crates'.
        if link.split(".")[1] in ("f16", "Pod", "Result"):
            yield f"rust {link}"
            continue
        whole_page = (PAGES / link).read_text("utf-8")
        page = re.split(
            'id="(?:blanket-impl|synthetic-impl|deref-methods)[^"]*" class="section-header"', whole_page
        )[0]
        name = re.sub(r"\w+\.(\w+)\.html", r"\1", link).replace("/", "::")
        for markup in re.findall(r'<pre class="rust item-decl">(.*?)</pre>', page, re.DOTALL):
            yield f"rust {name}: {plain(markup)}"
        for level, markup in re.findall(r'<h([34]) class="code-header">(.*?)</h[34]>', page, re.DOTALL):
            line = plain(markup)
            if line.startswith(("pub ", "type ")) or level == "3" and " for " in line:
                yield f"rust {name}: {line}"
        # A private field can take these away.
        for header in map(plain, re.findall(r'<h3 class="code-header">(.*?)</h3>', whole_page, re.DOTALL)):
            if re.match(r"impl(<[^>]*>)? (Send|Sync) for ", header):
                yield f"rust {name}: {header}"


def signature(function: object) -> str:
    """Without annotations, which each version of Python and NumPy prints in its own way."""
    assert callable(function)
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def python() -> Iterator[str]:
    for path in [
        "trilerp",
        *(f"trilerp.{name}" for name in ("dask", "jax", "ndimage", "primitives", "torch")),
    ]:
        module = importlib.import_module(path)
        for name in module.__all__:
            item = getattr(module, name)
            is_called = callable(item) and name not in ("Derivative", "KernelFault", "Launch", "Program")
            yield f"python {path}.{name}{signature(item) if is_called else ''}"
            if inspect.isclass(item):
                bases = (base.__name__ for base in item.__mro__[1:-1] if base.__module__ == "builtins")
                yield from (f"python {path}.{name} is a {base}" for base in bases)
            classes = [base for base in getattr(item, "__mro__", ()) if base.__module__ != "builtins"]
            members = {member for base in classes for member in (*vars(base), *inspect.get_annotations(base))}
            for member in (
                member for member in members if not member.startswith("_") or member == "__call__"
            ):
                value = getattr(item, member, None)
                yield f"python {path}.{name}.{member}{signature(value) if callable(value) else ''}"


def values(description: str) -> Iterator[str]:
    """What the help of an argument says that it takes, and its default, unless that is given in prose."""
    for choices in re.findall(r"\[possible values: (.*?)\]|: ((?:[\w-]+, )+[\w-]+ or [\w-]+)$", description):
        yield from (f"takes {value}" for value in re.split(", | or ", "".join(choices)))
    yield from (f"defaults to {value}" for value in re.findall(r"\[default: (\S+)\]", description))


def command_line() -> Iterator[str]:
    def help_of(*words: str) -> str:
        return subprocess.check_output([sys.executable, "-m", "trilerp", *words, "-h"], text=True)

    for command in re.findall(r"^  (?!help)(\w+)  ", help_of(), re.MULTILINE):
        yield f"command trilerp {command}"
        text = help_of(command)
        flags = re.findall(r"^ {2,6}((?:-\w, )?(--[\w-]+)(?: <\S+>)?)(.*)", text, re.MULTILINE)
        positional = re.findall(r"^  ([<\[]\S+)(.*)", text, re.MULTILINE)
        numbered = [
            (f"#{place} {shown}", f"#{place}", rest) for place, (shown, rest) in enumerate(positional, 1)
        ]
        for shown, name, description in flags + numbered:
            yield f"command trilerp {command} {shown}"
            yield from (f"command trilerp {command} {name} {value}" for value in values(description))


def environment() -> Iterator[str]:
    for path in [*ROOT.glob("crates/*/src/**/*.rs"), *ROOT.glob("python/trilerp/*.py")]:
        names = re.findall(
            r'(?:path_in|var_os|environ\.get)\("(TRILERP_(?!TEST_)\w+)"', path.read_text("utf-8")
        )
        yield from (f"environment {name}" for name in names)


if __name__ == "__main__":
    print("\n".join(sorted({*rust(), *python(), *command_line(), *environment()})))
