/**
 * A `replace` attribute whose value no read has shown can be neither checked nor sent. To record a configured value for
 * it, the operator vouches that the object has it.
 */
import * as Diagnostic from "../../../model/diagnostic/Diagnostic.ts"
import * as Prose from "../../../model/diagnostic/Prose.ts"
import type { Finding } from "../../../model/rules/Findings.ts"
import * as Waivers from "../../../model/rules/Waivers.ts"
import * as Path from "../../../model/value/Path.ts"
import * as Value from "../../../model/value/Value.ts"
import type { Call } from "../../runtime/Call.ts"
import * as Validate from "../../runtime/Validate.ts"

/** An error for each of these attributes that no waiver covers. */
export const errors = (
  call: Call,
  config: Value.Value,
  paths: ReadonlyArray<Path.Path>
): ReadonlyArray<Diagnostic.Diagnostic> =>
  [...new Map(paths.map((path) => [Path.names(path), path]))].flatMap(([name, path]) => {
    const id = Waivers.vouching(name)
    const rule = { id, kind: "check", message: "", invariant: false, depth: 0, members: [], ownMessage: true } as const
    const finding: Finding = { rule, id, verdict: "fail", paths: [path], line: undefined }
    if (!Validate.waive(call, config, [finding]).diagnostics.some(Diagnostic.isError)) return []
    const waivers = [...Waivers.fromValue(Value.get(config, Waivers.attribute)).names, id].map(Prose.quote)
    return Diagnostic.error(
      `Cannot tell whether this ${call.type} has that ${name}`,
      `Only a create can set ${name}, and the service has not shown what this object was created with. So nothing would be sent, and nothing could check the value.\n\nIf the object has it already, vouch for that in the resource block:\n\n  ${Waivers.attribute} = [${waivers.join(", ")}]\n\nTo replace the object instead, run \`terraform taint\` or \`tofu taint\` with its address.`
    )
  })
