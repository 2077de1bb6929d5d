"""Run in Pyodide, by compile.mjs."""

import importlib
import marshal
import shutil
import sys
from importlib.util import MAGIC_NUMBER
from zipfile import ZIP_DEFLATED, ZipFile

USUAL = """asyncio bs4 csv dataclasses decimal difflib filelock fractions hashlib inspect json
lazy_loader logging msgspec numpy numpy.ma numpy.random platformdirs sqlite3 statistics
subprocess sysconfig tempfile traceback unicodedata urllib.parse uuid"""
UNCHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # PEP 552: it needs no source

stdlib = next(path for path in sys.path if path.endswith(".zip"))
shutil.unpack_archive("/libraries.zip", "/libraries")
sys.path.append("/libraries")
for name in USUAL.split():
    importlib.import_module(name)
loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}

for old, root, new in [
    (stdlib, stdlib, "python_stdlib.zip"),
    ("/libraries.zip", "/libraries", "libraries.zip"),
]:
    with ZipFile(old) as source, ZipFile(f"/tmp/{new}", "w") as target:
        for member in source.infolist():
            data, path = source.read(member), f"{root}/{member.filename}"
            if path in loaded and path.endswith(".py"):
                shown = path if root == stdlib else f"/lib/{member.filename}"
                data = UNCHECKED + marshal.dumps(compile(data, shown, "exec", dont_inherit=True))
                member.filename += "c"
            target.writestr(member, data, ZIP_DEFLATED)
