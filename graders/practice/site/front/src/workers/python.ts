/** The Web Worker. Its first message starts Python, and each later one is a request. */

import type { PyodideAPI } from "pyodide";
import type { Request, Setup, WorkerEvent } from "../python/protocol";
import { IS_SAFARI } from "../safari";

declare const self: DedicatedWorkerGlobalScope;

const ARCHIVES = ["libraries.zip.zst", "engine.zip", "exercises.zip"];
const UNPACK = `
def unpack(libraries, *others):
    import gc, io, sys, zipfile
    from compression import zstd

    gc.set_threshold(200_000)  # Loading libraries makes many objects and little garbage.
    for archive in [zstd.decompress(libraries.to_bytes()), *(it.to_bytes() for it in others)]:
        zipfile.ZipFile(io.BytesIO(archive)).extractall("/kata")
    sys.path.append("/kata")

unpack`;
const PAGE_BYTES = 1 << 16;
const SIGINT = 2;

const post = (text: string) => self.postMessage(text);
const tell = (event: WorkerEvent) => post(JSON.stringify(event));

self.onmessage = async ({ data }: MessageEvent<Setup>) => {
  try {
    const handle = await start(data);
    self.onmessage = ({ data }: MessageEvent<Request>) => {
      try {
        handle(JSON.stringify(data));
      } catch {
        tell({ type: "ended", ending: "crash" });
      }
    };
    tell({ type: "ready" });
  } catch (error) {
    tell({ type: "error", message: String(error) });
  }
};

async function start({ assets, memoryLimit }: Setup) {
  const address = (name: string) => assets[name] as string;
  limitMemory(memoryLimit);
  const [python, archives] = await Promise.all([
    startPyodide(address),
    Promise.all(ARCHIVES.map((name) => download(address(name)))),
  ]);
  python.runPython(UNPACK)(...archives);
  const { handle } = python.pyimport("graders.practice.site.worker.requests");
  const setAlarm = alarmOf(python);
  setAlarm();
  return (request: string) => handle(request, post, setAlarm);
}

/** Returns a function that has Python interrupted after some seconds, or without them, never. */
function alarmOf(python: PyodideAPI) {
  let deadline = Infinity;
  // No other thread can write to this buffer, so it looks at the clock whenever Python reads it.
  const buffer = {
    get 0() {
      if (performance.now() < deadline) return 0;
      deadline = Infinity;
      return SIGINT;
    },
    set 0(_cleared) {},
  };
  return (seconds?: number) => {
    deadline = performance.now() + 1000 * (seconds ?? Infinity);
    // Safari ends a worker only while it runs JavaScript, which Python does to read the buffer.
    python.setInterruptBuffer((seconds || IS_SAFARI ? buffer : undefined) as never);
  };
}

async function startPyodide(address: (name: string) => string) {
  const [{ loadPyodide }, runtime]: [typeof import("pyodide"), { default: never }, ...unknown[]] =
    await Promise.all([import(address("pyodide.js")), import(address("pyodide.asm.js"))]);
  // Pyodide only logs these failures, and would then wait for ever.
  const failure = new Promise<never>((_, reject) => {
    console.warn = (...words) => /wasm instantiation failed/.test(`${words}`) && reject(words);
  });
  const started = loadPyodide({
    createPyodideModule: runtime.default,
    indexURL: new URL(".", address("pyodide.asm.wasm")).href,
    lockFileURL: address("pyodide-lock.json"),
    stdLibURL: address("stdlib.zip"),
    env: { PYTHONHASHSEED: "0" },
    stdin: () => null,
    jsglobals: {},
  });
  return Promise.race([started, failure]);
}

async function download(address: string): Promise<ArrayBuffer> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.status} for ${address}`);
  return response.arrayBuffer();
}

/** Past the limit Python gets a MemoryError, where a phone would close the whole tab. */
function limitMemory(megabytes: number): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages: number) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > megabytes * 2 ** 20) throw new RangeError();
    return grow.call(this, pages);
  };
}
