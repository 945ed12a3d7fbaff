// Usage: node precompile.mjs FOLDER SCRIPT. Runs the script in Pyodide on the folder's files.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [folder, script] = process.argv.slice(2);
const { mountNodeFS, runPython } = await loadPyodide();
mountNodeFS("/archives", folder);
try {
  runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message); // Node would also print the whole of Pyodide's minified line.
  process.exit(1);
}
