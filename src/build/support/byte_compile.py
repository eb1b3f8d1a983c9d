"""Compiles SOURCE to PRODUCT, so that it runs as if it were the file ORIGINAL."""

import marshal
import sys
from _frozen_importlib_external import MAGIC_NUMBER


def compiled(text: bytes, original: str) -> object:
    if b"__file__" not in text and b"argv[0]" not in text and b"path[0]" not in text:
        return compile(text, original, "exec")
    import ast
    import os

    module = ast.parse(text, original)
    # A docstring and imports from __future__ must stay in front.
    first = int(ast.get_docstring(module) is not None)
    while first < len(module.body) and getattr(module.body[first], "module", "") == "__future__":
        first += 1
    module.body[first:first] = ast.parse(
        f"__file__ = __import__('sys').argv[0] = {original!a};"
        f"__import__('sys').path[0] = {os.path.dirname(original)!a}"
    ).body
    return compile(module, original, "exec")


def main(source: str, product: str, original: str) -> None:
    name = original.rpartition("/")[2]
    with open(source, "rb") as file:
        text = file.read()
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
