// The data that the Rust side writes into the page, and what `runs.js` unpacks it into.

/** An amount, in milliseconds or KiB, and how it reads. */
type Figure = [amount: number, text: string];
/** The tone is a CSS class. */
type Toned = [text: string, tone: string];

interface JudgeReport {
  command: "run" | "check" | "stress" | "verify" | "bench";
  status: "passed" | "failed" | "not judged" | "interrupted" | "incomplete";
  outcome: string;
  facts: string[];
  notes: string[];
  changes: Table | null;
  counterexample: Counterexample | null;
  bench: Bench | null;
  matrix: { figures: Figure[]; verdicts: Toned[]; problems: PackedProblem[] };
  failures: {
    /** `solution` counts through all problems; `run` is the kind's most telling run. */
    kinds: { solution: number; run: number; count: number }[];
    omittedKinds: number;
    evidence: Evidence[];
  };
}

interface Table {
  /** A leading `>` marks a column of numbers. */
  headings: string[];
  rows: Toned[][];
  omitted: number;
}

interface Counterexample {
  input: string;
  path: string | null;
  flaky: boolean;
}

interface PackedProblem {
  id: string;
  title: string | null;
  puzzle: Puzzle | null;
  /** Of the solutions' summaries. */
  headings: string[];
  /** Null stands for no case, as when a build fails. */
  cases: (string | null)[];
  quotedCases: Record<number, string | undefined>;
  solutions: PackedSolution[];
}

interface PackedSolution {
  name: string;
  summary: Toned[];
  expected: string[];
  timeLimit: Figure | null;
  memoryLimit: Figure | null;
  compiler: string | null;
  notes: string[];
  rerun: string | null;
  /**
   * Six numbers a run: the step from the previous run's case, then the places of the verdict,
   * the CPU time, the wall time, the memory and the evidence, or -1.
   */
  runs: number[];
}

interface Problem extends Omit<PackedProblem, "solutions"> {
  solutions: Solution[];
}

interface Solution extends Omit<PackedSolution, "runs"> {
  runs: Run[];
  byCase: Map<number, Run>;
}

interface Run {
  problem: Problem;
  solution: Solution;
  caseIndex: number;
  verdict: Toned;
  cpu?: Figure;
  wall?: Figure;
  memory?: Figure;
  evidence?: Evidence;
}

interface Evidence {
  message?: string;
  hint?: string;
  replay?: Replay;
  diff?: DiffLine[];
  stderr?: string;
  transcript?: string;
  /** Only the message fitted. */
  brief?: boolean;
}

interface DiffLine {
  side: "answer" | "output" | "both";
  number: number;
  spans: [differs: boolean, text: string][];
}

/** As `model::Replay`. */
interface Replay {
  query: number;
  start: string;
  target: string;
  moves: string;
  skipped_moves: number;
  illegal: boolean;
  output: [before: string, fault: string, after: string];
  right_answer: string | null;
  right_moves: string | null;
}

/** As `model::PuzzleView`. */
interface Puzzle {
  rows: number[][];
  blank: string | null;
  moves: { letter: string; slide: [number, number] | null; takes_from: number[] | null }[];
}

/** For each cell, the cell in which its tile started. */
type Arrangement = number[];

/** A path to step through. */
interface Track {
  name: string;
  letters: string[];
  /** Before any move and after each legal one: one fewer than usual if the last is illegal. */
  arrangements: Arrangement[];
  illegal: boolean;
  skipped: number;
}

interface Bench {
  conclusion: string;
  timings: Table;
  scaling: Table;
  curves: Curve[];
  crossings: { queries: number; ms: number; extrapolated: boolean; text: string }[];
  decades: Figure[];
}

interface Curve {
  name: string;
  points: { queries: number; ms: number; low: number; high: number; text: string }[];
  perQuery: number;
  limit: Figure | null;
  limitAt: number | null;
}
