export type Samples = ReadonlyArray<number>

/** Milliseconds, and the peak of resident memory in MiB. */
export interface Cost {
  readonly time: number
  readonly memory: number
}

export const median = (samples: Samples): number => {
  const sorted = samples.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2
}

/** In milliseconds. */
export const time = async (work: () => Promise<unknown>): Promise<number> => {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Runs the trials in turn, round after round, so that a slow minute hits them all. A first round is not counted. */
export const alternate = async <Trial, Result>(
  rounds: number,
  trials: ReadonlyArray<Trial>,
  run: (trial: Trial) => Promise<Result>
): Promise<(trial: Trial) => ReadonlyArray<Result>> => {
  const results = new Map(trials.map((trial) => [trial, [] as Array<Result>]))
  for (let round = 0; round <= rounds; round++) {
    for (const [trial, kept] of results) kept.push(await run(trial))
  }
  return (trial) => results.get(trial)?.slice(1) ?? []
}
