// Runs bundle.py in the browsers' own Python, since only that can make their bytecode.

import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL("package/pyodide.mjs").href);
const python = await loadPyodide();
python.mountNodeFS("/scratch", ".");
python.runPython("import runpy; runpy.run_path('/scratch/bundle.py', run_name='__main__')");
