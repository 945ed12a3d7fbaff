/** Run: one call of the learner's code, with the values of each line. */

import { cancel as cancelCheck } from "../checks";
import type { Exercise } from "../course";
import { byId, make, redraw, setHtml } from "../dom";
import { dismiss } from "../notices";
import * as python from "../python";
import { route } from "../route";
import { onUpdate, update } from "../updates";
import * as work from "../work";

interface Run {
  exercise: Exercise;
  /** The exercise's file, as it ran. */
  graded: Record<string, string>;
  stopper: AbortController;
  html?: string;
}

/** By exercise, the call as the learner has edited it. */
const calls = new Map<Exercise, string>();
let latest: Run | undefined;

export function showRun(): void {
  const field = byId<HTMLTextAreaElement>("call");
  const fit = () => {
    field.rows = Math.min(field.value.split("\n").length, 4);
  };
  field.oninput = () => {
    calls.set(route.exercise, field.value);
    fit();
  };
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    run(field.value);
  };
  byId("run").onclick = () => run(field.value);
  byId("stop-run").onclick = () => {
    latest?.stopper.abort();
    if (latest) latest.html = paragraph("You stopped the run.", "quiet");
    byId("run").focus();
    update();
  };
  onUpdate(() => {
    redraw(field, route.exercise, () => {
      field.value = calls.get(route.exercise) ?? route.exercise.call;
      fit();
    });
    draw();
  });
}

/** Makes way for a verdict, or for another run. */
export function closeRun(): void {
  // The editor would jump as the old answer goes, and again as the new one comes.
  const height = byId("ran").offsetHeight + byId("outcome").offsetHeight;
  byId("work").style.setProperty("--earlier-height", `${height}px`);
  latest?.stopper.abort();
  latest = undefined;
}

async function run(call: string): Promise<void> {
  closeRun();
  dismiss();
  const [{ exercise }, files] = [route, work.files()];
  const graded = { [exercise.file]: files[exercise.file] ?? "" };
  const own: Run = { exercise, graded, stopper: new AbortController() };
  latest = own;
  cancelCheck();
  const html = await python
    .request("run", { name: exercise.name, files, call }, { signal: own.stopper.signal })
    .catch((error: Error) => paragraph(error.message, "error"));
  own.html ??= html;
  update();
  requestAnimationFrame(() => byId("ran").scrollIntoView({ block: "nearest" }));
}

function draw(): void {
  const own = latest?.exercise === route.exercise ? latest : undefined;
  byId("ran").hidden = !own;
  byId("outcome").hidden = Boolean(own);
  const isRunning = own !== undefined && own.html === undefined;
  byId("ran").classList.toggle("running", isRunning);
  byId("stop-run").hidden = !isRunning;
  byId("run-stale").hidden = !own?.html || work.isAsGraded(own);
  const waiting = python.isLoading() ? "Loading Python, then running…" : "Running…";
  setHtml(byId("values"), own ? (own.html ?? paragraph(waiting, "waiting")) : "");
}

function paragraph(words: string, className: string): string {
  return make("p", { className }, words).outerHTML;
}
