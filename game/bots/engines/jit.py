"""Compiles the engines with numba, and caches the machine code between runs.

Compiled code holds its state in numpy records: one pointer to pass, and no references to count.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import UserProvidedCacheLocator
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
Struct: TypeAlias = Any
"""One record of a numpy structured type, with its fields as attributes."""

_ENGINES = Path(__file__).parent
_CACHE_LINE = 64
_VERSIONS_KEPT = 3
"""Cache folders kept for each game, so that a few checkouts or installs can share the root."""
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def jit(function: Function) -> Function:
    """Compile a function that only compiled code calls. It is cached as a part of its callers."""
    return cast(Function, numba.njit(**_OPTIONS)(function))


def jit_cached(*parameters: np.dtype[Any] | type, game: str = "") -> Callable[[Function], Function]:
    """Compile a function at once, or load it from the cache. It must return an int.

    Use this for a function that Python calls, and for a recursive one, which crashes on loading
    unless it has a signature. `game` names the cache, and defaults to the function's package.
    """
    signature = numba.int64(*(numba.from_dtype(np.dtype(kind)) for kind in parameters))

    def compile_now(function: Function) -> Function:
        folder = get_cache_folder(game or function.__module__.split(".")[-2])
        config: Any = numba.config
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(folder), f"{__name__}.CacheLocator"
        return cast(Function, numba.njit(signature, cache=True, **_OPTIONS)(function))

    return compile_now


def define_struct(**fields: Any) -> np.dtype[Any]:
    """Return a numpy record type. Each field is a type, or a type and a shape."""
    return np.dtype(list(fields.items()), align=True)


def new_struct(kind: np.dtype[Any]) -> Struct:
    """Return a zeroed record that starts a cache line, which makes its vectors faster to load."""
    memory = np.zeros(kind.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + kind.itemsize].view(kind).view(np.recarray)[0]


class CacheLocator(UserProvidedCacheLocator):
    """Makes numba ignore a source file's path and date, so that copies share compiled code.

    The name of the cache folder already tells whether the code is fresh.
    """

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return ""

    def get_source_stamp(self) -> str:
        return ""


def list_sources(game: str) -> list[Path]:
    """List the files whose functions or constants can end up in a game's compiled code."""
    package, rules = _ENGINES.parents[1], _ENGINES.parents[1] / "rules"
    folders = [_ENGINES, _ENGINES / game, package / "bots" / game, rules / game]
    if (_ENGINES / game / "deal.py").exists():
        folders.append(_ENGINES / "cards")
    sources = [path for folder in folders for path in sorted(folder.glob("*.py"))]
    return [*sources, rules / "boards.py", rules / "cards.py"]


@cache
def get_cache_folder(game: str) -> Path:
    """Return a folder named by a hash of the game's sources, and delete long unused ones."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in list_sources(game)))
    folder = _find_cache_root() / f"teahouse-{game}-{digest.hexdigest()[:16]}"
    folder.mkdir(exist_ok=True)
    with suppress(OSError):  # Another process may be deleting them too.
        os.utime(folder)
        others = set(folder.parent.glob(f"teahouse-{game}-*")) - {folder}
        for unused in sorted(others, key=os.path.getmtime, reverse=True)[_VERSIONS_KEPT - 1 :]:
            shutil.rmtree(unused, ignore_errors=True)
    return folder


@cache
def _find_cache_root() -> Path:
    places = [os.environ.get("NUMBA_CACHE_DIR"), _ENGINES / "__pycache__", "~/.cache/teahouse"]
    for place in filter(None, places):
        with suppress(OSError, RuntimeError):
            root = Path(place).expanduser()
            root.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=root).close()
            return root
    return Path(tempfile.mkdtemp(prefix="teahouse-"))


def _define_intrinsic(name: str, takes_flag: bool = False) -> Callable[[int], int]:
    """Expose one of LLVM's bit-counting instructions. The flag would leave 0 undefined."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flag = [context.get_constant(numba.boolean, False)] if takes_flag else []
        return getattr(builder, name)(*arguments, *flag)

    definition = intrinsic(lambda typing, bits: (numba.int64(numba.int64), emit))
    return cast(Callable[[int], int], definition)


count_bits = _define_intrinsic("ctpop")
lowest_bit = _define_intrinsic("cttz", takes_flag=True)
_leading_zeros = _define_intrinsic("ctlz", takes_flag=True)


@jit
def highest_bit(bits: int) -> int:
    return 63 - _leading_zeros(bits)


@jit
def hash_to_slot(key: int, bits: int) -> int:
    """Return a slot for the key in a table of 2**bits."""
    return ((key ^ (key >> 29)) * 0x2545F4914F6CDD1D >> (64 - bits)) & ((1 << bits) - 1)
