/** The learner's files, their backups, and how each exercise stands. */

import { course, type Exercise } from "./course";
import type { Files, Verdict } from "./python/protocol";
import * as store from "./store";

export type Standing = Verdict["status"] | "edited";

const stubs: Files = Object.fromEntries(course.exercises.map(({ file, stub }) => [file, stub]));

export function files(): Files {
  return { ...stubs, ...store.all("files") };
}

/** Files that came with loaded work, and belong to no exercise here. */
export function helpers(): string[] {
  return Object.keys(store.all("files")).filter((file) => !(file in stubs));
}

export function codeOf(file: string): string | undefined {
  return store.get("files", file) ?? stubs[file];
}

export function isStarted(file: string): boolean {
  return store.get("files", file) !== undefined;
}

/** An untouched stub is not stored, so that a new version of the site can improve it. */
export function edit(file: string, code: string | undefined): void {
  store.set("files", file, code === stubs[file] ? undefined : code);
}

/** Backs up what was there, and returns the way back. No code means the stub, or no file. */
export function replace(fresh: Partial<Files>, reason: string): () => void {
  const before: Partial<Files> = {};
  for (const [file, code] of Object.entries(fresh)) {
    const own = store.get("files", file);
    before[file] = own;
    edit(file, code);
    if (own !== undefined) backUp(file, own, reason);
  }
  return () => replace(before, "Before an undo");
}

export function backUp(file: string, code: string, reason: string): void {
  const isKnown = Object.values(store.all("backups")).some(
    (it) => it.file === file && it.code === code,
  );
  if (isKnown || code === codeOf(file)) return;
  const time = Date.now();
  store.set("backups", `${time} ${Math.random()}`, { file, code, reason, time });
}

export function isAsGraded({ graded }: { graded: Files }): boolean {
  return Object.entries(graded).every(([file, code]) => codeOf(file) === code);
}

export function standingOf({ name, file }: Exercise): Standing {
  const result = store.get("results", name);
  if (result && isAsGraded(result)) return result.status;
  return isStarted(file) ? "edited" : "not_started";
}

/** The next exercise that does not pass, going round the list. */
export function nextAfter(exercise: Exercise): Exercise | undefined {
  const at = course.exercises.indexOf(exercise);
  const others = [...course.exercises.slice(at + 1), ...course.exercises.slice(0, at)];
  return others.find((other) => standingOf(other) !== "passed");
}
