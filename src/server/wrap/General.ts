/** The calls that name no type: those that list what the provider has, its configuration, and Stop. */
import * as Effect from "effect/Effect"
import * as Declaration from "../../config/Declaration.ts"
import * as Kinds from "../../provider/Kinds.ts"
import type * as Calls from "../protocol/Calls.ts"
import { kindFields } from "../protocol/KindFields.ts"
import * as Messages from "../protocol/Messages.ts"
import * as Protobuf from "../protocol/Protobuf.ts"
import { orNothing } from "./Child.ts"
import * as Link from "./Link.ts"
import * as Splice from "./Splice.ts"
import type { Wrapper } from "./Subject.ts"

type Answer = (path: string, request: Uint8Array) => Link.Asking<Uint8Array>

/** The numbers of the fields in a reply that lists things. */
interface Layout {
  readonly lists: ReadonlyArray<number>
  readonly diagnostics: number
  readonly capabilities?: number
}

const listed = (call: "GetMetadata" | "GetProviderSchema") => Kinds.keys.map((kind) => kindFields[kind][call])

/** `ours` is the answer of our own session. */
export const make = (
  { provider, link, configuration }: Wrapper,
  ours: Answer
): Partial<Record<keyof typeof Calls, Answer>> => {
  const ifHeardOf: Answer = (path, bytes) => Link.awaiting(() => orNothing(link.child().call(path, bytes)))
  const hasOwn = Kinds.all(provider.types).length > 0
  const takesMoves = [...provider.types.resources.values()].some(({ options }) => options.moved)

  /** The child's list with our own types in it. */
  const joined = (
    { lists, diagnostics, capabilities }: Layout,
    theirs: Answer = hasOwn ? ifHeardOf : link.call
  ): Answer =>
    Effect.fnUntraced(function* (path, bytes) {
      if (!hasOwn) return yield* theirs(path, bytes)
      const both = Splice.entries(yield* theirs(path, bytes), yield* ours(path, bytes), lists, [diagnostics])
      if (!takesMoves || capabilities === undefined) return both
      // Messages merge when they are joined, so this adds to the child's capabilities.
      return Buffer.concat([both, Protobuf.single(capabilities, Messages.serverCapabilities, { moves: true })])
    })

  return {
    GetProviderSchema: joined({ lists: listed("GetProviderSchema"), diagnostics: 4, capabilities: 6 }, () =>
      Effect.map(link.offered, ({ bytes }) => Splice.optionalSettings(bytes, Declaration.wire(provider.declaration)))
    ),
    GetMetadata: joined({ lists: listed("GetMetadata"), diagnostics: 2, capabilities: 1 }),
    GetResourceIdentitySchemas: joined({ lists: [1], diagnostics: 2 }),
    GetFunctions: joined({ lists: [1], diagnostics: 2 }),
    ValidateProviderConfig: (_, bytes) => configuration.prepare(bytes),
    ConfigureProvider: (_, bytes) => configuration.configure(bytes),
    StopProvider: (path, bytes) =>
      Effect.zipWith(ifHeardOf(path, bytes), ours(path, bytes), (theirs) => theirs, { concurrent: true })
  }
}
