/** The target that each kind of work shares: ten times as much of it takes at most 12 times the time and the memory. */
import { alternate, type Cost } from "./Measure.ts"
import { figure, type Line } from "./Report.ts"

/**
 * `what` follows the size in the report, as in "pets planned". `setUp` is called for `size` and for a tenth of it, and gives
 * the work to measure, which throws unless it was all done.
 */
export const tenfold = async (
  what: string,
  size: number,
  rounds: number,
  setUp: (size: number) => (() => Promise<Cost>) | Promise<() => Promise<Cost>>
): Promise<ReadonlyArray<Line>> => {
  const [whole, tenth] = [await setUp(size), await setUp(size / 10)]
  const costs = await alternate(Math.ceil(rounds / 3), [whole, tenth], (work) => work())
  const line = (of: keyof Cost, unit: Line["unit"]): Line => ({
    work: `${figure(size)} ${what}, beside ${figure(size / 10)}: ${of}`,
    unit,
    ours: costs(whole).map((cost) => cost[of]),
    beside: costs(tenth).map((cost) => cost[of]),
    atMost: 12
  })
  return [line("time", "ms"), line("memory", "MiB")]
}
