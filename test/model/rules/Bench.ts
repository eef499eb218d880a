import { type Diagnostic, type Fields, Provider } from "plansafe"
import { Harness } from "plansafe/testing"
import * as Findings from "../../../src/model/rules/Findings.ts"
import * as Declare from "../../../src/model/schema/Declare.ts"
import * as Defaults from "../../../src/model/schema/Defaults.ts"
import * as Field from "../../../src/model/schema/Field.ts"
import type { Rule } from "../../../src/model/schema/References.ts"
import * as Config from "../../../src/testing/Config.ts"
import * as Memory from "../../support/Memory.ts"

type Body = Config.Body

export interface Given {
  readonly rules?: ReadonlyArray<Rule<never>>
  readonly prior?: Body
  readonly settings?: Body
}

/** What the rules of these fields find in a configuration. */
export const find = (fields: Fields, config: Body, { rules = [], prior, settings = {} }: Given = {}) => {
  const root = Field.make(Declare.object(fields, "block"), "block", { rules })
  const written = Config.toValue(root.shape, config, "the configuration")
  return Findings.find({
    root,
    written,
    value: Defaults.fill(root.shape, written, () => null),
    prior: prior ? Config.toValue(root.shape, prior, "the prior state") : null,
    select: () => true,
    setting: (name) => settings[name]
  })
}

/** Each finding as its verdict and its place. */
export const found = (...args: Parameters<typeof find>) =>
  find(...args).map((finding) => `${finding.verdict} ${Findings.subjectOf(finding)}`)

/** A harness for a provider with the one resource `demo_thing.a`. */
export const open = async (fields: Fields, options: object = {}) => {
  const thing = Memory.resource("thing", fields, options)
  const harness = await Harness.open(Provider.make("demo", { resources: [thing.resource] }))
  return {
    ...thing,
    plan: (body: Body) => harness.plan({ resources: { "demo_thing.a": body } }),
    apply: (body: Body) => harness.apply({ resources: { "demo_thing.a": body } }),
    [Symbol.asyncDispose]: harness.close
  }
}

interface Said {
  readonly diagnostics: ReadonlyArray<Pick<Diagnostic, "severity" | "summary" | "detail">>
}

export const said = ({ diagnostics }: Said) => diagnostics.map(({ severity, summary }) => `${severity}: ${summary}`)

/** The line that an error offers to paste. */
export const offered = ({ detail }: { readonly detail: string }) =>
  /^ {2}(ignore_validation = .*)$/m.exec(detail)?.[1] ?? ""

/** That line for the first diagnostic, as a harness takes it. */
export const pasted = ({ diagnostics: [first] }: Said) => ({
  ignore_validation: JSON.parse(offered(first ?? { detail: "" }).replace("ignore_validation = ", "")) as Array<string>
})
