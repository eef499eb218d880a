/** SDKv2 names a sibling at random in an error's path, and may name another when it is asked again. */
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import type * as Wire from "../../../src/model/schema/Wire.ts"
import * as Value from "../../../src/model/value/Value.ts"
import * as Messages from "../../../src/server/protocol/Messages.ts"
import * as Validators from "../../../src/server/wrap/Validators.ts"

const names = ["protocol", "port", "name"]
const block: Wire.Block = {
  attributes: new Map(names.map((name) => [name, { optional: true } as Wire.Attribute])),
  blocks: new Map()
}
const config = new Map(names.map((name) => [name, "given"]))

/** The errors of a child that refuses protocol and port, and puts both at one path. */
const said = (given: Value.Value, attribute: string): ReadonlyArray<Messages.Diagnostic> =>
  ["protocol", "port"]
    .filter((name) => Value.get(given, name) !== null)
    .map((name) => ({ severity: Messages.severity.error, summary: `bad ${name}`, path: { steps: [{ attribute }] } }))

test.each(names.flatMap((first) => names.map((later) => [first, later] as const)))(
  "a waiver hides no other error that is put at %s, and later at %s",
  async (first, later) => {
    const waivers = { names: ["t.protocol"], origin: "a file" }
    const validate = (other: Value.Value) => Effect.succeed(said(other, later))
    const reviewed = await Effect.runPromise(
      Validators.review({ type: "t", block, config, waivers, variable: "T", validate }, said(config, first))
    )
    expect(reviewed.map(({ summary }) => summary)).toEqual(["The check of t.protocol is waived", "bad port"])
    expect(reviewed[1]?.detail).toContain("T=t.protocol,t.port\n")
  }
)
