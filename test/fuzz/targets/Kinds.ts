/** Stored identities, the states of other types, and the arguments of functions, each through its whole call. */
import assert from "node:assert/strict"
import * as Effect from "effect/Effect"
import * as fc from "fast-check"
import { isError } from "../../../src/model/diagnostic/Diagnostic.ts"
import * as Plain from "../../../src/model/schema/Plain.ts"
import * as MsgPack from "../../../src/model/value/msgpack/MsgPack.ts"
import * as Type from "../../../src/model/value/Type.ts"
import { launch } from "../../../src/provider/Launch.ts"
import * as Calls from "../../../src/server/protocol/Calls.ts"
import { type Protocol, protocols } from "../../../src/server/protocol/Protocol.ts"
import provider from "../../support/vault/provider.ts"
import type { Targets } from "../Target.ts"
import { jsonWords } from "./Wire.ts"

const session = Effect.runSync(launch(provider))
const box = session.resources.get("vault_box") ?? assert.fail()
const words = [...jsonWords, '"title":', '"name":', '"zone":null,', '"provider_target":1,']
const bytes = new Uint8Array()

export const kinds: Targets = {
  identity: {
    valid: fc.string().map((title) => ({ input: JSON.stringify({ title, kind: "Box" }) })),
    words,
    accepts: async (input) => {
      const { identity, diagnostics } = await Effect.runPromise(
        box.upgradeIdentity({ version: 0, json: input.toString() })
      )
      // An identity that is refused is the authors' to mend, and nothing else may come back as a defect.
      for (const { summary } of diagnostics) assert.equal(summary, "Cannot upgrade the identity of vault_box")
      MsgPack.encode(box.identity?.type ?? assert.fail(), identity)
      return diagnostics.length === 0
    }
  },
  "moved-state": {
    valid: fc.oneof(
      fc.string().map((title) => ({ context: "other_tin", input: JSON.stringify({ title }) })),
      fc.string().map((name) => ({ context: "vault_crate", input: JSON.stringify({ name, size: 1 }) }))
    ),
    words,
    accepts: async (input, from) => {
      const request = { from, provider: "vault", version: 0, json: input.toString(), private: bytes }
      const { state, diagnostics } = await Effect.runPromise(box.move(request))
      for (const { summary } of diagnostics) assert.notEqual(summary, "Cannot move to vault_box")
      const refused = diagnostics.some(isError)
      assert.equal(state === null, refused, "a move with no state and no error loses the object")
      MsgPack.encode(box.type, (await Effect.runPromise(box.generate({ state }))).config)
      return !refused
    }
  },
  argument: {
    valid: fc
      .jsonValue({ maxDepth: 2 })
      .map((json) => ({ input: MsgPack.encode(Type.dynamic, Plain.infer([json]) ?? null) })),
    words: [
      '"string"',
      '["list",',
      '["tuple",[',
      "]",
      ...["c0", "d40000", "92", "81"].map((hex) => Buffer.from(hex, "hex"))
    ],
    accepts: (msgpack) =>
      Effect.runPromise(
        Calls.CallFunction.answer({ name: "echo", arguments: [{ msgpack }] }, session, protocols[0] as Protocol).pipe(
          Effect.match({
            onFailure: () => false,
            onSuccess: ({ value, error }) => {
              assert.notEqual(value === undefined, error === undefined)
              return error === undefined
            }
          })
        )
      )
  }
}
