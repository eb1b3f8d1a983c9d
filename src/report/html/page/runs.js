// Unpacks the runs, and answers questions about them.

const NUMBERS_PER_RUN = 6;

/**
 * @param {JudgeReport} report
 * @returns {Problem[]}
 */
export function unpack({ matrix: { figures, verdicts, problems }, failures }) {
  return problems.map((packed) => {
    /** @type {Problem} */
    const problem = { ...packed, solutions: [] };
    for (const { runs: numbers, ...facts } of packed.solutions) {
      /** @type {Solution} */
      const solution = { ...facts, runs: [], byCase: new Map() };
      for (let at = 0, caseIndex = 0; at < numbers.length; at += NUMBERS_PER_RUN) {
        const own = numbers.slice(at, at + NUMBERS_PER_RUN);
        const [step, verdict, cpu, wall, memory, evidence] = own;
        caseIndex += step;
        const run = {
          problem,
          solution,
          caseIndex,
          verdict: verdicts[verdict],
          cpu: figures[cpu],
          wall: figures[wall],
          memory: figures[memory],
          evidence: failures.evidence[evidence],
        };
        solution.runs.push(run);
        if (!solution.byCase.has(caseIndex) || hasFailed(run)) solution.byCase.set(caseIndex, run);
      }
      problem.solutions.push(solution);
    }
    return problem;
  });
}

/** @param {Run} run */
export function hasFailed(run) {
  return run.verdict.text !== "AC";
}

/**
 * @param {Run[]} runs
 * @param {"cpu" | "memory"} measure
 */
export function peak(runs, measure) {
  /** @type {Figure | undefined} */
  let most;
  for (const { [measure]: figure } of runs) {
    if (figure && (!most || figure[0] > most[0])) most = figure;
  }
  return most;
}

/** @param {Run} run */
export function rerunCommand({ problem, solution, caseIndex }) {
  const name = problem.cases[caseIndex];
  if (name === null || !solution.rerun) return null;
  const glue = name.startsWith("-") ? "=" : " ";
  return `${solution.rerun} --case${glue}${problem.quotedCases[caseIndex] ?? name}`;
}
