"""Loads a script and its standard imports, waits to be forked, and runs the script.

It is run as `python -c DRIVER SCRIPT`. Any exit before the fork means that the script runs fresh.
"""

import sys

loaded_at_start = set(sys.modules)

import atexit
import gc
import marshal
import os
from opcode import EXTENDED_ARG, opmap

Code = type((lambda: 0).__code__)
ARGUMENT_BYTES = 4096
SIGTRAP = 5
PYC_HEADER_BYTES = 16
STANDARD_FOLDER = os.path.dirname(os.__file__)


def load(script: str) -> Code:
    with open(script, "rb") as file:
        content = file.read()
    if script.endswith(".pyc"):
        return marshal.loads(content[PYC_HEADER_BYTES:])
    return compile(content, script, "exec", dont_inherit=True)


def parts(code: Code) -> "list[Code]":
    """The code, and that of every function and class in it."""
    inner = [constant for constant in code.co_consts if isinstance(constant, Code)]
    return [code] + [part for each in inner for part in parts(each)]


def imports(code: Code) -> "list[str]":
    names, high, instructions = [], 0, code.co_code
    for operation, low in zip(instructions[::2], instructions[1::2]):
        if operation == opmap["IMPORT_NAME"]:
            names.append(code.co_names[high | low])
        high = (high | low) << 8 if operation == EXTENDED_ARG else 0
    return names


def is_standard(origin: "str | None") -> bool:
    if origin in ("built-in", "frozen"):
        return True
    return (origin or "").startswith(STANDARD_FOLDER) and "-packages/" not in origin


def find(name: str) -> "str | None":
    """Where a top-level module would be loaded from."""
    specs = (finder.find_spec(name, None) for finder in sys.meta_path)
    return next((spec.origin for spec in specs if spec), None)


def preload(code: Code) -> None:
    for part in parts(code):
        # Every fork would share the seed of string hashes.
        if "hash" in part.co_names:
            sys.exit(1)
        for name in imports(part):
            if name and is_standard(find(name.partition(".")[0])):
                try:
                    __import__(name)
                except ImportError:
                    pass
    # A module of the user's with a standard name must not have run before the fork.
    for name in set(sys.modules) - loaded_at_start:
        origin = find(name) if "." not in name else None
        if origin and not is_standard(origin):
            sys.exit(1)


def has_loose_ends() -> bool:
    """Whether the interpreter's slow shutdown could do anything that the script would notice."""
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        return True
    atexit._run_exitfuncs()
    # Only what was made after the fork is listed. An open file has a finaliser, for one.
    kinds = set(map(type, gc.get_objects()))
    if (sys.stdout, sys.stderr) != streams or any(hasattr(kind, "__del__") for kind in kinds):
        return True
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except (OSError, ValueError):
        return True
    return False


script = sys.argv[1]
code = load(script)
# The first entry is the working folder, where a script would have its own.
if sys.path[0] == "":
    sys.path[0] = os.path.dirname(code.co_filename)
preload(code)
# The script's module takes this one's place in the table. Only the table may refer to it, as
# that decides the order in which its objects are finalised.
driver = sys.modules["__main__"]
sys.modules["__main__"] = type(sys)("__main__")
vars(sys.modules["__main__"]).update(__file__=script, __builtins__=__builtins__, __annotations__={})
streams = (sys.stdout, sys.stderr)
random = sys.modules.get("random")
# PyPy cannot, and its shutdown is quick.
can_freeze = hasattr(gc, "freeze")
if can_freeze:
    gc.freeze()

os.kill(os.getpid(), SIGTRAP)
# Each fork goes on from this read, which the launcher answers.
arguments = os.read(0, ARGUMENT_BYTES)
sys.argv = [script] + [os.fsdecode(argument) for argument in arguments.split(b"\0")[:-1]]
if random:
    random.seed()
status: object = None
try:
    exec(code, vars(sys.modules["__main__"]))
except SystemExit as request:
    status = request.code
if can_freeze:
    if isinstance(status, (int, type(None))) and not has_loose_ends():
        os._exit((status or 0) & 0xFF)
    gc.unfreeze()
sys.exit(status)
