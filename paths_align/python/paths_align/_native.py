"""Calls the C++ library. c_interface.cpp describes the request."""

from __future__ import annotations

import ctypes
import functools
import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from _typeshed import StrOrBytesPath


@functools.cache
def _library() -> ctypes.CDLL:
    name = "libpaths_align.dll" if os.name == "nt" else "libpaths_align.so"
    library = ctypes.CDLL(os.path.join(os.path.dirname(os.path.abspath(__file__)), name))
    library.paths_align_call.argtypes = [ctypes.c_char_p]
    library.paths_align_call.restype = ctypes.c_void_p
    library.paths_align_free.argtypes = [ctypes.c_void_p]
    library.paths_align_free.restype = None
    return library


def _text(name: str, value: StrOrBytesPath) -> str:
    try:
        raw = os.fsencode(value)
    except TypeError:
        raise TypeError(f"{name} must be text or a path, not {type(value).__name__}") from None
    if not raw:  # an unset setting must not fall back to the default
        raise ValueError(f"{name} is empty. Give it a value, or leave it out")
    return "%" + raw.hex("%").upper()


def _encode(name: str, value: Any) -> object:
    if name in ("old", "new", "start"):
        return _text(name, value)
    if name in ("root", "workspace"):
        return "" if value is None else _text(name, value)
    if name in ("include", "exclude", "skip_keys", "profiles", "also"):
        # Taken letter by letter, "*.log" would select every file.
        items = [value] if isinstance(value, (str, bytes, os.PathLike)) else value or ()
        return [_text(f"an item of {name}", item) for item in items]
    if name == "jobs":
        if value is not None and not (type(value) is int and 1 <= value <= 1024):
            raise ValueError(f"jobs must be a whole number from 1 to 1024, not {value!r}")
        return value or 0
    return bool(value)


def call(action: str, arguments: dict[str, Any]) -> dict[str, Any]:
    request = {name: _encode(name, value) for name, value in arguments.items()}
    request["action"] = action
    if request.get("all") or request.get("profiles"):
        request["record"] = False  # it is on by default, but only a workspace has aliases
    library = _library()
    answer = library.paths_align_call(json.dumps(request).encode())
    if not answer:
        raise MemoryError("no room for the report")
    try:
        report: dict[str, Any] = json.loads(ctypes.string_at(answer))
        return report
    finally:
        library.paths_align_free(answer)
