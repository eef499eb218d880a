/** Seeded cases for a wrapper and the bare provider. A batch is one run of the CLI, in which each case has its own alias. */
import { hash } from "node:crypto"

export type Server = 0 | 1
export type Login = "alice" | "bob"
export type Source = "shell" | ".env" | "file"

export interface Case {
  /** Its alias, and the start of its object's name. */
  readonly id: string
  /** What its provider block says. */
  readonly server: Server | undefined
  readonly login: Login | undefined
  /** What is unknown until apply. `harmless` is a setting that the connection does not need. */
  readonly unknown: { readonly server: boolean; readonly login: boolean; readonly harmless: boolean }
  /** Unless it is new, the object is in state and on server 0, and server 1 has another of the same name. */
  readonly object: "new" | "same" | "edited" | "removed" | "tainted"
  readonly drift: "none" | "changed" | "gone"
  /** Whether the wrapper wrote its state, and not the bare provider. */
  readonly recorded: boolean
}

export interface Batch {
  readonly seed: number
  /** What stands outside the blocks. */
  readonly server: { readonly value: Server; readonly source: Source } | undefined
  readonly login: { readonly value: Login; readonly source: Source } | undefined
  /** Whether that server is changed to the other one between the plan and its apply. */
  readonly switches: boolean
  readonly refresh: boolean
  readonly cases: ReadonlyArray<Case>
}

export const deal = (seed: number, size: number): Batch => {
  let drawn = 0
  const pick = <const A>(...choices: ReadonlyArray<A>): A =>
    choices[hash("sha256", `${seed} ${drawn++}`, "buffer").readUInt32BE() % choices.length] as A
  const oneIn = (count: number): boolean => pick(...Array(count).keys()) === 0
  const source = () => pick<Source>("shell", "shell", ".env", "file")
  const one = (index: number): Case => {
    const [server, login] = [pick(undefined, undefined, 0, 0, 0, 1), pick(undefined, "alice", "alice", "bob")]
    const object = pick("new", "same", "edited", "removed", "tainted")
    return {
      id: `c${seed}x${index}`,
      server,
      login,
      unknown: { server: server !== undefined && oneIn(3), login: login !== undefined && oneIn(8), harmless: oneIn(6) },
      object,
      drift: object === "new" ? "none" : pick("none", "none", "changed", "gone"),
      recorded: !oneIn(3)
    }
  }
  return {
    seed,
    server: oneIn(5) ? undefined : { value: pick(0, 0, 0, 1), source: source() },
    login: oneIn(5) ? undefined : { value: pick("alice", "bob"), source: source() },
    switches: oneIn(4),
    refresh: !oneIn(4),
    cases: Array.from({ length: size }, (_, index) => one(index))
  }
}
