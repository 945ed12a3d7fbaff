/** What the page and graders/practice/site/worker say to one another. */

/** The learner's code, by the name of its file. */
export type Files = Record<string, string>;

/** Data that only Python reads. The page stores it and sends it back. */
export type Opaque = Record<string, unknown>;

export interface Mark {
  file: string;
  line: number;
  start: number;
  end: number;
}

export interface Verdict {
  status: "passed" | "failed" | "not_started" | "missing" | "grader_error";
  score: string;
  mistake?: string | null;
  html: string;
  marks: Mark[];
  /** Those that ran. */
  files: string[];
}

export interface Hints {
  html: string;
  /** What asking again would give, if anything. */
  following: string;
  state: Opaque;
}

export interface Question {
  key: string;
  exercise: string;
  asked: { text: string; why: string; right: string; choices: string[] };
}

export interface Marking {
  /** Null if the answer could not be read. */
  isRight: boolean | null;
  words: string;
  card: Opaque | null;
}

type Cards = Record<string, Opaque>;

export interface Actions {
  prepare(values: { name: string }): null;
  check(values: { name: string; files: Files; locate: boolean }): Verdict;
  run(values: { name: string; files: Files; call: string }): string;
  next(values: { statuses: Record<string, string>; assigned: boolean }): string | null;
  hint(values: { name: string; files: Files; earlier: Hints | null }): Hints;
  ask(values: { names: string[]; cards: Cards }): Question[];
  answer(values: { question: Question; given: string; cards: Cards }): Marking;
  load(values: { name: string; content: string; started: Files }): {
    files: Files;
    notes: string[];
  };
  demo(values: { name: string; files: Files; data: Record<string, string> }): string;
}

export type Action = keyof Actions;
export type Values<A extends Action> = Parameters<Actions[A]>[0];
export type Reply<A extends Action> = ReturnType<Actions[A]>;

export type Ending = "timeout" | "memory" | "crash";

export interface Request {
  action: Action;
  values: object;
  /** How each call of the learner's code went, in earlier attempts at this request. */
  journal: Opaque[];
}

export interface Setup {
  /** The whole address of each file, by its name. */
  assets: Record<string, string>;
  /** In MB. */
  memoryLimit: number;
}

export type WorkerEvent =
  | { type: "ready" }
  | { type: "calling"; seconds: number }
  | { type: "printed"; text: string }
  | { type: "called"; entry: Opaque }
  | { type: "ended"; ending: Ending }
  | { type: "early"; value: unknown }
  | { type: "done"; value: unknown }
  | { type: "error"; message: string };
