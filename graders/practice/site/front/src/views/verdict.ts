/** Check, Stop, and what Python answers. */

import * as checks from "../checks";
import { course, type Exercise, exerciseCalled, type Panel } from "../course";
import { byId, make, redraw, setHtml } from "../dom";
import { dismiss } from "../notices";
import * as python from "../python";
import { linkTo, route } from "../route";
import { onUpdate } from "../updates";
import * as work from "../work";
import { closeRun } from "./run";

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
const AFTER_A_PASS: Partial<Record<Panel, string>> = {
  demo: "Run the demo",
  solution: "Compare solutions",
  quiz: "Take the quiz",
};

let awaited: typeof checks.latest;

export function showVerdict(): void {
  byId("check").onclick = check;
  byId("stop").onclick = () => {
    checks.stop();
    byId("check").focus();
  };
  if (IS_APPLE) byId("shortcut").textContent = "⌘ ↵";
  // Captured, because the editor has a use of its own for Ctrl+Enter.
  addEventListener("keydown", onKey, { capture: true });
  onUpdate(draw);
}

function onKey(event: KeyboardEvent): void {
  const isChord = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
  if (isChord && (event.key === "Enter" || event.key === "s")) {
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) check();
  }
}

async function check(): Promise<void> {
  const { exercise } = route;
  dismiss();
  closeRun();
  await checks.check(exercise);
}

function draw(): void {
  const { exercise } = route;
  const own = checks.latest?.exercise === exercise ? checks.latest : undefined;
  const result = checks.resultToShow(exercise);
  const isStale = result !== undefined && !work.isAsGraded(result);
  const waiting = python.isLoading() ? "Loading Python, then checking…" : "Checking…";
  const words = own?.error ?? (own ? waiting : "");
  const className = own?.error ? "error" : "waiting";
  const verdict = byId("verdict");
  setHtml(verdict, result?.html ?? (words && make("p", { className }, words).outerHTML));
  byId("outcome").dataset.stage = own?.stage ?? (result ? "done" : "none");
  byId("outcome").dataset.mistake = result?.mistake ?? "";
  byId("outcome").classList.toggle("stale", isStale);
  byId("stop").hidden = own?.stage !== "grading";
  byId("python").textContent = python.isLoading() ? "Loading Python…" : "";
  drawNextSteps(exercise, result?.status === "passed" && !isStale);
  // On a narrow screen the verdict may lie below the fold.
  const waitingFor = own?.stage === "grading" ? own : undefined;
  if (waitingFor !== awaited && (waitingFor ?? awaited)?.exercise === exercise) {
    byId("outcome").scrollIntoView({ block: "nearest" });
  }
  awaited = waitingFor;
}

function drawNextSteps(exercise: Exercise, hasPassed: boolean): void {
  const statuses = Object.fromEntries(
    course.exercises.map((each) => [each.name, work.standingOf(each)]),
  );
  const steps = byId("next-steps");
  steps.hidden = !hasPassed;
  if (!hasPassed) return;
  redraw(steps, JSON.stringify([exercise.name, statuses]), async () => {
    const others = exercise.panels
      .filter((panel) => panel in AFTER_A_PASS)
      .map((panel) =>
        make("a", { href: linkTo(exercise, panel), className: "button" }, `${AFTER_A_PASS[panel]}`),
      );
    const place = make("span", { hidden: true });
    steps.replaceChildren(place, ...others);
    const values = { statuses, assigned: course.isAssigned };
    // If Python cannot be loaded, the list of exercises still leads on.
    const name = await python.whenIdle("next", values).catch(() => undefined);
    if (name !== undefined) place.replaceWith(onward(exerciseCalled(name ?? undefined)));
  });
}

function onward(next: Exercise | undefined): HTMLElement {
  return next
    ? make("a", { href: linkTo(next), className: "button primary" }, `Next: ${next.title}`)
    : make("p", {}, "Every exercise here passes. Download your work to keep it or hand it in.");
}
