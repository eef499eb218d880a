/** Turns an id or an identity into the beginnings of a state. The read that the CLI makes next completes it. */
import * as Effect from "effect/Effect"
import * as Admission from "../../guard/Admission.ts"
import * as TargetGuard from "../../guard/TargetGuard.ts"
import * as Diagnostic from "../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../model/diagnostic/Prose.ts"
import * as Defaults from "../../model/schema/Defaults.ts"
import * as Field from "../../model/schema/Field.ts"
import type * as Plain from "../../model/schema/Plain.ts"
import * as Path from "../../model/value/Path.ts"
import * as Value from "../../model/value/Value.ts"
import type { Work } from "../runtime/Answer.ts"
import * as HandlerResult from "../runtime/HandlerResult.ts"
import * as Operation from "../runtime/Operation.ts"
import type { Deferred } from "../runtime/Reply.ts"
import * as Private from "../state/Private.ts"
import * as Identity from "./Identity.ts"
import * as ImportId from "./ImportId.ts"
import * as PrivateData from "./PrivateData.ts"
import type { ResourceCall } from "./ResourceDefinition.ts"
import type { ImportRequest, Stored } from "./ResourceRequests.ts"

/** An import function seldom checks its id, so an invalid result most often means that the operator's id is wrong. */
const wrongForm = (type: string, id: string, { path, reason }: Plain.Problem): string =>
  `The id ${Prose.quote(id)} may have the wrong form. In what the provider made of it, ${Prose.sentence(`${Path.format(path) || "the result"} ${reason}`)}\n\nCompare it with the documentation of ${type}. If its form is right, report this to the provider's authors.`

export const importState = (
  call: ResourceCall,
  { id, identity = null, deferralAllowed }: ImportRequest
): Work<Stored & Deferred> =>
  Effect.gen(function* () {
    const { type, definition, runtime } = call
    const { root, own, options } = definition
    const refuse = (detail: string) => Effect.fail(Diagnostic.failure(`Cannot import ${type}`, detail))
    const declared = Identity.of(definition)
    const byIdentity = identity !== null && declared
    const how = byIdentity ? undefined : options.import
    if (!byIdentity && how === undefined) {
      const detail = `This provider has no way to find one by its id.${declared ? " Give its identity in an import block." : ""}`
      return yield* Effect.fail(Diagnostic.failure(`${type} cannot be imported`, detail))
    }
    if (!byIdentity && id.trim() === "") return yield* refuse("The id is empty. Give the id of the object.")

    const blank = Defaults.assumed(own.shape, Field.blank(root.shape), runtime.value)
    const names = ImportId.names(how)
    const parts = names ? yield* ImportId.parse(type, own.shape, names, id) : []
    const stub = byIdentity
      ? yield* Effect.catch(Identity.into(byIdentity, own.shape, blank, identity), refuse)
      : new Map([...(blank as Value.Entries), ...parts])
    const reply = (state: Value.Value): Stored => ({
      state: Value.openAsNull(TargetGuard.record(state, call.target.current())),
      private: Private.encode({ imported: true, data: PrivateData.store(call) })
    })

    const routing = call.route({})
    const { outcome, diagnostics } = Admission.admit(call, {
      patience: Admission.importing(byIdentity ? "" : id),
      needs: routing.objectNeeds,
      // An import happens once, so what an undecided gate would have added could never be made up for.
      wants: routing.importNeeds(),
      deferralAllowed
    })
    yield* call.report(diagnostics)
    if (outcome === "defer") return { ...reply(stub), deferred: true }
    if (typeof how !== "function") return reply(stub)

    const result = yield* Operation.run(call, "read", null, ({ invoke }) =>
      invoke(`import ${type}`, { name: "import", handler: how }, id)
    )
    const { state, problems } = HandlerResult.merge(call, { name: "import" }, stub, result, [
      { reading: true, discovering: true }
    ])
    return problems[0]
      ? yield* refuse(wrongForm(type, id, problems[0]))
      : reply(ImportId.withUnreadParts(own.shape, id, state, result))
  })
