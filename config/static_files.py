"""A snapshot of `static/`, whose hash is part of every static file's URL.

One hash for the whole tree keeps relative imports and `url()` working unchanged. The files are read
once, so a URL's content stays the same even if they are edited or upgraded under a running server.
"""

import hashlib
import posixpath
import re
from collections.abc import Iterable
from functools import cache

import django

from config.environment import ASSETS_DIR

# Only at the start of a line, where nothing but a template literal could look like one.
_LEADING_COMMENT = re.compile(rb"^[ \t]*(?:/\*.*?\*/|//[^\n]*)", re.MULTILINE | re.DOTALL)
_STATIC_IMPORT = re.compile(r'^(?:import|(?:import|export)\b[^;"(=]*\bfrom) "(\.[^"]+)"', re.M)


@cache
def read_files() -> dict[str, bytes]:
    """Return each file's content by name. Scripts and style sheets lose their comments."""
    root, files = ASSETS_DIR / "static", {}
    for path in root.rglob("[!.]*"):
        if path.is_file():
            content = path.read_bytes()
            is_code = path.suffix in (".js", ".css")
            name = path.relative_to(root).as_posix()
            files[name] = strip_comments(content) if is_code else content
    return files


def strip_comments(code: bytes) -> bytes:
    """Remove the comments that begin a line. Line numbers stay as they were."""
    return _LEADING_COMMENT.sub(lambda found: b"\n" * found[0].count(b"\n"), code)


def compute_version() -> str:
    """Hash the files, and what the scripts' translation catalogues are made from."""
    digest = hashlib.sha256(django.__version__.encode())
    for name, content in sorted(read_files().items()):
        digest.update(f"{name}:{len(content)}:".encode() + content)
    for path in sorted(ASSETS_DIR.glob("locale/*/LC_MESSAGES/djangojs.mo")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def find_modules(entry_points: Iterable[str]) -> list[str]:
    """Return the modules and all that they import, except through `import()`."""
    modules = list(dict.fromkeys(entry_points))
    for module in modules:
        modules += [name for name in _find_imports(module) if name not in modules]
    return modules


@cache
def _find_imports(module: str) -> list[str]:
    paths = _STATIC_IMPORT.findall(read_files().get(module, b"").decode())
    folder = posixpath.dirname(module)
    return list(dict.fromkeys(posixpath.normpath(f"{folder}/{path}") for path in paths))
