// The data that the Rust side writes into the page, and what `runs.js` unpacks it into.

/** An amount, in milliseconds or KiB, and how it reads. */
type Figure = [amount: number, text: string];
/** A size, and a time in milliseconds. */
type Point = [size: number, ms: number];

/** As `report::table::Cell`. The tone is a CSS class. */
interface Cell {
  text: string;
  tone: "plain" | "strong" | "dim" | "good" | "bad" | "warning";
  /** How much of its limit a figure uses. */
  share?: number | null;
}

interface Verdict extends Cell {
  /** Such as the share of the case's points. */
  mark: string | null;
}

interface JudgeReport {
  command: "run" | "check" | "stress" | "verify" | "bench";
  status: Cell;
  outcome: string;
  caveats: string[];
  /** A guessed format, as a flag. */
  guess: string | null;
  facts: string[];
  notes: string[];
  errors: string[];
  changes: Table | null;
  ranking: { table: Table; remarks: string[] } | null;
  counterexamples: Counterexample[];
  bench: Bench | null;
  /** The columns are those of the solutions' summaries. */
  matrix: { columns: Column[]; figures: Figure[]; verdicts: Verdict[]; problems: PackedProblem[] };
  failures: { kinds: Kind[]; omittedKinds: number; evidence: Evidence[] };
}

/** `solution` counts through all problems; `run` is the kind's most telling run. */
interface Kind {
  solution: number;
  run: number;
  count: number;
  gist: string;
}

interface Column {
  heading: string;
  isNumber: boolean;
  isOptional: boolean;
}

interface Table {
  columns: Column[];
  rows: Cell[][];
  omitted: number;
}

interface Counterexample {
  solution: string;
  /** Exact, and so never put on the page. */
  input: string;
  /** Its printable start, split at tabs, and its size if there is more. */
  shown: { parts: string[]; wholeSize: string | null };
  path: string | null;
  doubts: string[];
}

interface PackedProblem {
  id: string;
  title: string | null;
  puzzle: Puzzle | null;
  groups: Table | null;
  /** Null stands for no case, as when a build fails. */
  cases: (string | null)[];
  quotedCases: Record<number, string | undefined>;
  solutions: PackedSolution[];
}

interface PackedSolution {
  name: string;
  summary: Cell[];
  expected: string[];
  timeLimit: Figure | null;
  memoryLimit: Figure | null;
  compiler: string | null;
  notes: string[];
  warnings: string[];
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
  verdict: Verdict;
  cpu?: Figure;
  wall?: Figure;
  memory?: Figure;
  evidence?: Evidence;
}

interface Evidence {
  message?: string;
  hint?: string;
  crash?: string;
  input?: Excerpt;
  output?: Excerpt;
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

interface Excerpt {
  text: string;
  /** Which lines these are, unless they are all. */
  extent: string | null;
}

interface Replay {
  query: number;
  start: string;
  target: string;
  /** Null if the output ended before this query. */
  output: [before: string, fault: string, after: string] | null;
  right: string | null;
  tracks: Track[];
}

/** From `model::PuzzleView`. */
interface Puzzle {
  rows: number[][];
  blank: string | null;
}

/** As `html::frames::Track`. */
interface Track {
  name: string;
  letters: string;
  frames: string[];
  isIllegal: boolean;
  blocked: [down: number, right: number] | null;
  skipped: number;
  ending: Cell;
}

interface Bench {
  conclusion: string;
  /** What the sizes count. */
  axis: string;
  timings: Table | null;
  scaling: Table | null;
  curves: Curve[];
  crossings: { at: Point; projected: boolean; text: string }[];
  decades: Figure[];
}

interface Curve {
  name: string;
  marks: { at: Point; low: number; high: number; text: string }[];
  measured: Point[];
  projected: Point[];
  limit: Figure | null;
}
