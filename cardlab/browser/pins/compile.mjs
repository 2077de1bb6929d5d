// Run by Deno after a fetch. The modules that every page imports are swapped for their bytecode,
// which only this Python can make, since to compile them would take a browser seconds.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.FS.writeFile("/libraries.zip", readFileSync("libraries.zip"));
pyodide.runPython(readFileSync("compile.py", "utf8"));
for (const name of ["libraries.zip", "python_stdlib.zip"]) {
  writeFileSync(name, pyodide.FS.readFile(`/tmp/${name}`));
}
