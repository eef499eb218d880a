/**
 * Runs a resource's `checks`: rules that may ask the service, such as whether its version has a feature. They are the only
 * requests of a plan. The CLI plans again just before each write, which runs any that had to be skipped.
 */
import * as Effect from "effect/Effect"
import type { Routing } from "../../../gates/Routing.ts"
import * as Admission from "../../../guard/Admission.ts"
import type { Diagnostic } from "../../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../../model/diagnostic/Prose.ts"
import type { Finding } from "../../../model/rules/Findings.ts"
import * as Plain from "../../../model/schema/Plain.ts"
import type { Value } from "../../../model/value/Value.ts"
import type { Handler } from "../../runtime/Definition.ts"
import * as HandlerInput from "../../runtime/HandlerInput.ts"
import * as Operation from "../../runtime/Operation.ts"
import type { ResourceCall } from "../ResourceDefinition.ts"

const finding = (id: string, verdict: Finding["verdict"], message: string): Finding => ({
  rule: { id, kind: "check", message, invariant: false, depth: 0, members: [], ownMessage: true },
  id,
  verdict,
  paths: [],
  line: undefined
})

/** What went wrong. The library's summaries only repeat that, but an author's may be all that is said. */
const reason = (type: string, { summary, detail }: Diagnostic): string =>
  [`Cannot check ${type}`, `Cannot read ${type}`].includes(summary)
    ? detail
    : `${Prose.sentence(summary)} ${detail}`.trim()

/** A check that cannot reach the service fails like any other, so that it too can be waived. */
export const run = (
  call: ResourceCall,
  routing: Routing,
  { config, prior, planned }: { readonly config: Value; readonly prior: Value; readonly planned: Value },
  replacing: boolean
): Effect.Effect<ReadonlyArray<Finding>> =>
  Effect.suspend(() => {
    const { own, options } = call.definition
    const checks = Object.entries(options.checks ?? {})
    if (checks.length === 0) return Effect.succeed([])
    const needs = [...routing.objectNeeds, ...routing.valueNeeds]
    if (Admission.admit(call, { patience: () => [], needs }).outcome !== "proceed")
      return Effect.succeed(checks.map(([id]) => finding(id, "undecided", "")))
    // The CLI goes on to plan the create, and the service is asked then.
    if (replacing) return Effect.succeed([])

    const ask = ([id, handler]: readonly [string, Handler]): Effect.Effect<ReadonlyArray<Finding>> =>
      Operation.run(call, "read", config, ({ invoke }) =>
        invoke(
          `check ${call.type}`,
          { name: "check", gate: routing.destination, handler },
          Plain.toPlain(own.shape, planned),
          {
            prior: prior && HandlerInput.state(own, prior)
          }
        )
      ).pipe(
        Effect.match({
          onSuccess: (problem) => {
            if (problem === undefined || problem === null) return []
            const invalid = `could not be checked: the provider's check ${id} gave neither a text nor nothing`
            return [finding(id, "fail", typeof problem === "string" ? call.scrub(problem) : invalid)]
          },
          onFailure: ({ diagnostics }) => [
            finding(
              id,
              "fail",
              `could not be checked with the service: ${diagnostics.map((one) => reason(call.type, one)).join(" ")}`
            )
          ]
        })
      )
    return Effect.map(Effect.forEach(checks, ask), (found) => found.flat())
  })
