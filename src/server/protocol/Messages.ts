/**
 * The messages that several calls share: values, attribute paths, diagnostics, schemas and capabilities. Each has a type
 * and, under the same name in lower case, its field numbers. A call's own request and reply are in its file in `calls/`.
 */
import {
  bool,
  bytes,
  type Field,
  int,
  type Message,
  message,
  type Optional,
  recursive,
  repeated,
  string
} from "./Protobuf.ts"
import type { Protocol } from "./Protocol.ts"

/** A Terraform value, such as a whole configuration or state. It cannot be read without the schema's type. */
export type DynamicValue = Optional<{ msgpack: Uint8Array; json: string }>
/** A resource's identity, as a value of its identity schema. */
export type Identity = Optional<{ value: DynamicValue }>
/** JSON as the state file has it. */
export type RawState = Optional<{ json: string; flatmap: Uint8Array }>
export type Timestamp = Optional<{ seconds: number; nanos: number }>
export type Step = Optional<{ attribute: string; key: string; index: number }>
export type Path = Optional<{ steps: ReadonlyArray<Step> }>
export type Diagnostic = Optional<{ severity: number; summary: string; detail: string; path: Path }>

export interface Attribute
  extends Optional<Record<"required" | "optional" | "computed" | "sensitive" | "deprecated" | "writeOnly", boolean>> {
  readonly name?: string
  readonly type?: string
  readonly nestedType?: Optional<{ attributes: ReadonlyArray<Attribute>; nesting: number }>
  readonly description?: string | undefined
  readonly deprecationMessage?: string | undefined
}

export type Block = Optional<{
  attributes: ReadonlyArray<Attribute>
  blocks: ReadonlyArray<Optional<{ name: string; block: Block; nesting: number; minItems: number; maxItems: number }>>
  description: string
  deprecated: boolean
  deprecationMessage: string
}>

export type Schema = Optional<{ version: number; block: Block }>

/** What the CLI can cope with. */
export type ClientCapabilities = Optional<{ deferralAllowed: boolean; writeOnlyAllowed: boolean }>
/** What the CLI may ask of the provider, or spare it. */
export type ServerCapabilities = Optional<{
  planDestroy: boolean
  schemaOptional: boolean
  moves: boolean
  generatesConfig: boolean
}>
/** In a reply, asks the CLI to leave this object to a later plan. */
export type Deferred = Optional<{ reason: number }>

export const severity = { error: 1, warning: 2 } as const
export const nesting = { single: 1, list: 2, set: 3, map: 4, group: 5 } as const
export const providerConfigUnknown = 2

type Of<A, K extends keyof A> = NonNullable<A[K]>
type ElementOf<A, K extends keyof A> = Of<A, K> extends ReadonlyArray<infer Element> ? Element : never

export const dynamicValue: Message<DynamicValue> = message<DynamicValue>({ msgpack: [1, bytes], json: [2, string] })
export const identity: Message<Identity> = message<Identity>({ value: [1, dynamicValue] })
export const rawState: Message<RawState> = message<RawState>({ json: [1, string], flatmap: [2, bytes] })
export const timestamp: Message<Timestamp> = message<Timestamp>({ seconds: [1, int], nanos: [2, int] })
const step = message<Step>({ attribute: [1, string], key: [2, string], index: [3, int] })
export const path: Message<Path> = message<Path>({ steps: [1, repeated(step)] })
const diagnostic = message<Diagnostic>({
  severity: [1, int],
  summary: [2, string],
  detail: [3, string],
  path: [4, path]
})

export const diagnostics: Field<ReadonlyArray<Diagnostic>> = repeated(diagnostic)
export const deferred: Message<Deferred> = message<Deferred>({ reason: [1, int] })
export const clientCapabilities: Message<ClientCapabilities> = message<ClientCapabilities>({
  deferralAllowed: [1, bool],
  writeOnlyAllowed: [2, bool]
})
export const serverCapabilities: Message<ServerCapabilities> = message<ServerCapabilities>({
  planDestroy: [1, bool],
  schemaOptional: [2, bool],
  moves: [3, bool],
  generatesConfig: [4, bool]
})

/** Protocol 5 has no nested attributes, so the fields that came after them are numbered one lower. */
export const schema = ({ version }: Protocol): Message<Schema> => {
  const attribute = message<Attribute>({
    name: [1, string],
    type: [2, string],
    description: [3, string],
    required: [4, bool],
    optional: [5, bool],
    computed: [6, bool],
    sensitive: [7, bool],
    deprecated: [9, bool],
    nestedType: [
      version === 5 ? undefined : 10,
      message<Of<Attribute, "nestedType">>({
        attributes: [1, repeated(recursive((): Message<Attribute> => attribute))],
        nesting: [3, int]
      })
    ],
    writeOnly: [version === 5 ? 10 : 11, bool],
    deprecationMessage: [version === 5 ? 11 : 12, string]
  })
  const nestedBlock = message<ElementOf<Block, "blocks">>({
    name: [1, string],
    block: [2, recursive((): Message<Block> => block)],
    nesting: [3, int],
    minItems: [4, int],
    maxItems: [5, int]
  })
  const block = message<Block>({
    attributes: [2, repeated(attribute)],
    blocks: [3, repeated(nestedBlock)],
    description: [4, string],
    deprecated: [6, bool],
    deprecationMessage: [7, string]
  })
  return message<Schema>({ version: [1, int], block: [2, block] })
}
