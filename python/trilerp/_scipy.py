"""The names of `scipy.ndimage` that trilerp lacks. They are SciPy's own, which is imported only when one is asked for."""

import functools
import importlib
import inspect
from typing import Any

from ._call import is_array, is_on_host
from ._frameworks import leaves_of, tracker_of


def handed_on(name: str) -> Any:
    missing = f"module 'trilerp.ndimage' has no attribute {name!r}"
    if name.startswith("__"):
        raise AttributeError(missing)
    try:
        found = getattr(importlib.import_module("scipy.ndimage"), name)
    except ImportError:
        raise AttributeError(
            f"{missing}. If it is one of scipy.ndimage's, install SciPy, to which it is handed"
        ) from None
    except AttributeError:
        raise AttributeError(f"{missing}, and nor has scipy.ndimage") from None
    if not inspect.isfunction(found):
        return found

    @functools.wraps(found)
    def checked(*arguments: Any, **named: Any) -> Any:
        for array in filter(is_array, leaves_of([*arguments, *named.values()])):
            if tracker_of(array) is not None:
                raise TypeError(
                    f"`{name}` is SciPy's, which has no gradients and cannot be traced: detach the array"
                )
            if not is_on_host("an argument", array):
                raise TypeError(
                    f"`{name}` is SciPy's, which runs only on the CPU: move the array there, or use cupyx.scipy.ndimage"
                )
        return found(*arguments, **named)

    # So a pickle finds it again.
    checked.__module__, checked.__qualname__ = "trilerp.ndimage", name
    return checked
