/**
 * All that is remembered: in memory, and at once in IndexedDB, which unlike localStorage reaches
 * the disk before a crash can lose it. Other tabs hear of each change.
 */

import { type IDBPDatabase, openDB } from "idb";
import type { Files, Hints, Opaque, Verdict } from "./python/protocol";
import { update } from "./updates";

export interface Result extends Verdict {
  /** The files that ran, as they were. */
  graded: Files;
  graders: string;
}

export interface Backup {
  file: string;
  code: string;
  reason: string;
  time: number;
}

interface Tables {
  /** Only those that differ from their stubs. */
  files: string;
  backups: Backup;
  results: Result;
  solved: true;
  hints: Hints & { graded: Files };
  cards: Opaque;
  settings: string;
}

type Table = keyof Tables;
export type Trouble = "blocked" | "full" | "outdated";

/** IndexedDB refuses a database of a later version, so an old page cannot spoil newer data. */
const FORMAT_VERSION = 1;
// Several sites may share one origin, as on GitHub Pages.
const NAME = `pca-kata ${new URL(".", location.href).pathname}`;
const ENTRIES = "entries";

const values = new Map<string, unknown>();
/** For each key that is not written yet, the value that this tab believes is stored. */
const unsaved = new Map<string, unknown>();
const otherTabs = new BroadcastChannel(NAME);
let database: IDBPDatabase | undefined;
let changes = 0;
let onOverwritten: (file: string, code: string) => void;

export let trouble: Trouble | undefined;

export function get<T extends Table>(table: T, key: string): Tables[T] | undefined {
  return values.get(`${table}/${key}`) as Tables[T] | undefined;
}

export function all<T extends Table>(table: T): Record<string, Tables[T]> {
  const own = [...values].filter(
    ([key, value]) => key.startsWith(`${table}/`) && value !== undefined,
  );
  return Object.fromEntries(
    own.map(([key, value]) => [key.slice(table.length + 1), value as Tables[T]]),
  );
}

/** Changes that are made together are stored together, or not at all. */
export function set<T extends Table>(table: T, name: string, value: Tables[T] | undefined): void {
  const key = `${table}/${name}`;
  if (values.get(key) === value) return;
  if (!unsaved.has(key)) unsaved.set(key, values.get(key));
  values.set(key, value);
  changes += 1;
  queueMicrotask(write);
  update();
}

export function hasUnsavedWork(): boolean {
  return [...unsaved.keys()].some((key) => /^(files|backups)\//.test(key));
}

/** `keep` gets any code of another tab's that this one has overwritten without seeing it. */
export async function open(keep: typeof onOverwritten): Promise<void> {
  onOverwritten = keep;
  try {
    database = await openDB(NAME, FORMAT_VERSION, {
      upgrade: (fresh) => fresh.createObjectStore(ENTRIES),
      blocking: () => giveUp("outdated"),
      terminated: () => giveUp("blocked"),
    });
  } catch (error) {
    giveUp((error as Error).name === "VersionError" ? "outdated" : "blocked");
  }
  otherTabs.onmessage = read;
  document.addEventListener("visibilitychange", read); // A sleeping tab misses messages.
  await read();
}

function giveUp(reason: Trouble): void {
  database?.close();
  database = undefined;
  trouble = reason;
  update();
}

async function read(): Promise<void> {
  if (!database) return;
  const before = changes;
  let keys: IDBValidKey[], stored: unknown[];
  try {
    const entries = database.transaction(ENTRIES).store;
    [keys, stored] = await Promise.all([entries.getAllKeys(), entries.getAll()]);
  } catch {
    return giveUp("blocked");
  }
  if (changes !== before) return read();
  const found = new Map(keys.map((key, at) => [String(key), stored[at]]));
  for (const key of new Set([...values.keys(), ...found.keys()])) {
    if (!unsaved.has(key)) values.set(key, found.get(key));
  }
  update();
}

async function write(): Promise<void> {
  if (!database || unsaved.size === 0) return;
  const batch = new Map(unsaved);
  unsaved.clear();
  try {
    for (const [key, code] of await commit(database, [...batch.keys()])) {
      const isUnseen = typeof code === "string" && code !== batch.get(key);
      if (isUnseen && key.startsWith("files/")) onOverwritten(key.slice("files/".length), code);
    }
    if (unsaved.size === 0) trouble = undefined;
    otherTabs.postMessage("changed");
  } catch (error) {
    for (const [key, believed] of batch) unsaved.set(key, believed); // The next change tries again.
    trouble = (error as Error).name === "QuotaExceededError" ? "full" : "blocked";
  }
  update();
}

/** Gives what each key held before. It waits for no answer, so it outlives a tab that closes. */
async function commit(to: IDBPDatabase, keys: string[]): Promise<[string, unknown][]> {
  const transaction = to.transaction(ENTRIES, "readwrite");
  const { store, done } = transaction;
  const ignore = () => {}; // `done` fails with the same error.
  done.catch(ignore);
  const earlier = keys.map((key) => store.get(key).catch(ignore));
  for (const key of keys) {
    const value = values.get(key);
    (value === undefined ? store.delete(key) : store.put(value, key)).catch(ignore);
  }
  transaction.commit();
  await done;
  return (await Promise.all(earlier)).map((value, at) => [keys[at] as string, value]);
}
