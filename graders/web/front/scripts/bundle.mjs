// Usage: node bundle.mjs OUTPUT_FOLDER
import { build } from "esbuild";

await build({
  entryPoints: {
    page: "src/main.ts",
    styles: "src/styles/index.css",
    worker: "src/workers/python.ts",
    "service-worker": "src/workers/offline.ts",
  },
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  target: "es2023",
  // The folders above this copy are none of ours, and may hold a tsconfig.json.
  tsconfigRaw: {},
});
