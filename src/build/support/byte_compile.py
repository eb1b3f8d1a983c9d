"""Compiles SOURCE to PRODUCT, so that it runs as if it were the file ORIGINAL."""

import marshal
import sys
from _ast import Constant, Expr, Module, PyCF_ONLY_AST
from _frozen_importlib_external import MAGIC_NUMBER


def parsed(text: "bytes | str", original: str) -> Module:
    """Importing `ast` would take longer than all the rest."""
    module: Module = compile(text, original, "exec", PyCF_ONLY_AST)
    return module


def compiled(text: bytes, original: str) -> object:
    module = parsed(text, original)
    body = module.body
    # A docstring and imports from __future__ must stay in front.
    first = int(any(isinstance(it, Expr) and isinstance(it.value, Constant) for it in body[:1]))
    while first < len(body) and getattr(body[first], "module", "") == "__future__":
        first += 1
    body[first:first] = parsed(
        f"__file__ = __import__('sys').argv[0] = {original!a};"
        f"__import__('sys').path[0] = {original.rpartition('/')[0]!a}",
        original,
    ).body
    return compile(module, original, "exec")


def main(source: str, product: str, original: str) -> None:
    name = original.rpartition("/")[2]
    with open(source, "rb") as file:
        text = file.read()
    # A sum of thousands of terms is a deep tree.
    sys.setrecursionlimit(10_000)
    try:
        code = compiled(text, original)
    except SyntaxError as error:
        line = f"\n    {error.text.strip()}" if error.text else ""
        sys.exit(f"{name}:{error.lineno or 1}: {type(error).__name__}: {error.msg}{line}")
    except (ValueError, RecursionError, MemoryError) as error:
        sys.exit(f"{name}: {type(error).__name__}: {error}")
    with open(product, "wb") as file:
        file.write(MAGIC_NUMBER + bytes(12) + marshal.dumps(code))


main(*sys.argv[1:])
