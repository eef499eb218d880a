/** Our messages, read back through the field numbers that released providers report by gRPC reflection. */
import { PbfReader } from "pbf"
import { expect, test } from "vitest"
import * as Calls from "../../../src/server/protocol/Calls.ts"
import * as Messages from "../../../src/server/protocol/Messages.ts"
import * as Method from "../../../src/server/protocol/Method.ts"
import { protocols } from "../../../src/server/protocol/Protocol.ts"
import { withShared } from "../../support/Shared.ts"

type Name = keyof typeof Calls

interface Field {
  readonly number: number
  readonly name: string
  readonly type: string
  readonly repeated?: boolean
  readonly map_key?: string
}

interface Reflected {
  readonly services: Record<string, Record<string, { request: string; response: string; kind: string }>>
  readonly messages: Record<string, ReadonlyArray<Field>>
  readonly enums: Record<string, Record<string, number>>
}

const timestamp = ["seconds", "nanos"].map((name, at) => ({ number: at + 1, name, type: "int64" }))

const read = (reflected: Reflected, fields: ReadonlyArray<Field> | undefined, bytes: Uint8Array): object => {
  const reader = new PbfReader(bytes)
  const member = ({ type, map_key }: Field): unknown => {
    const entry = map_key && [
      { number: 1, name: "key", type: map_key },
      { number: 2, name: "value", type }
    ]
    const nested = entry || (type === "google.protobuf.Timestamp" ? timestamp : reflected.messages[type])
    if (nested) return read(reflected, nested, reader.readBytes())
    if (type === "string" || type === "bytes") return reader.readString()
    if (type === "bool") return reader.readBoolean()
    const number = reader.readVarint()
    return Object.entries(reflected.enums[type] ?? {}).find(([, value]) => value === number)?.[0] ?? number
  }
  const result: Record<string, unknown> = {}
  for (let number = reader.nextField(); number !== 0; number = reader.nextField()) {
    const field = fields?.find((field) => field.number === number)
    if (field === undefined) throw new Error(`No field ${number} among ${fields?.map(({ name }) => name)}`)
    const value = member(field)
    result[field.name] = field.repeated || field.map_key ? [...((result[field.name] as []) ?? []), value] : value
  }
  return result
}

const flags = ["required", "optional", "computed", "sensitive", "deprecated"]
const nestings = ["single", "list", "set", "map", "group"] as const

/** Each call encodes those of these fields that it has, and so with `response`. */
const request = {
  typeName: "type",
  id: "id",
  version: 7,
  config: { msgpack: Buffer.from("config"), json: "as JSON" },
  prior: { json: "prior" },
  planned: { json: "planned" },
  private: Buffer.from("private"),
  stored: { json: "stored", flatmap: Buffer.from("\n\x01k") },
  client: { deferralAllowed: true, writeOnlyAllowed: false },
  meta: { json: "meta" },
  identity: { value: { json: "identity" } },
  state: { json: "state" },
  name: "name",
  arguments: [{ json: "first" }, {}],
  provider: "provider",
  from: "from",
  whole: true,
  limit: 9
}

const response = {
  diagnostics: [
    { severity: Messages.severity.error, summary: "summary", detail: "detail", path: { steps: [{ attribute: "a" }] } },
    { severity: Messages.severity.warning }
  ],
  value: { json: "value" },
  private: Buffer.from("private"),
  replace: [{ steps: [{ key: "k" }, { index: 0 }] }],
  deferred: { reason: Messages.providerConfigUnknown },
  imported: [
    {
      typeName: "type",
      value: { json: "value" },
      private: Buffer.from("private"),
      identity: { value: { json: "identity" } }
    }
  ],
  server: { planDestroy: true, schemaOptional: false, moves: true },
  provider: {
    version: 7,
    block: {
      description: "block",
      deprecated: true,
      attributes: [
        { name: "a", type: "type", description: "attribute", writeOnly: true },
        { nestedType: { attributes: [{ name: "b" }], nesting: Messages.nesting.map } },
        ...flags.map((flag) => ({ [flag]: true }))
      ],
      blocks: [
        { name: "c", block: { description: "inner" }, minItems: 1, maxItems: 2 },
        ...nestings.map((nesting) => ({ nesting: Messages.nesting[nesting] }))
      ]
    }
  },
  resources: [{ name: "resource" }],
  dataSources: [{ name: "source" }],
  ephemeralResources: [{ name: "ephemeral" }],
  listResources: [{ name: "list" }],
  actions: [{ name: "action", schema: { schema: { version: 1 } } }],
  functions: [
    {
      name: "function",
      signature: {
        parameters: [{ name: "a", type: "type", nullable: true, description: "parameter" }],
        variadic: { name: "b" },
        returns: { type: "result" },
        summary: "summary",
        description: "description",
        deprecated: "message"
      }
    }
  ],
  meta: { version: 2 },
  identity: { value: { json: "identity" } },
  schemas: [
    {
      name: "resource",
      schema: {
        version: 1,
        attributes: [{ name: "a", type: "type", required: true, optional: false, description: "part" }]
      }
    }
  ],
  config: { json: "config" },
  renewAt: { seconds: 5, nanos: 6 },
  displayName: "shown",
  legacy: true,
  progress: { message: "half" },
  completed: { diagnostics: [{ summary: "done" }] },
  error: { text: "wrong", argument: 0 }
}

const expected = (version: number): Record<Name, readonly [request: object, response: object]> => {
  const type_name = "type"
  const config = { msgpack: "config", json: "as JSON" }
  const [prior_state, planned_state, value] = [{ json: "prior" }, { json: "planned" }, { json: "value" }]
  const client_capabilities = { deferral_allowed: true, write_only_attributes_allowed: false }
  const server_capabilities = { plan_destroy: true, get_provider_schema_optional: false, move_resource_state: true }
  const [provider_meta, identity] = [{ json: "meta" }, { identity_data: { json: "identity" } }]
  const [raw, renew_at] = [
    { json: "stored", flatmap: [{ key: "k" }] },
    { seconds: 5, nanos: 6 }
  ]
  const signature = {
    parameters: [{ name: "a", type: "type", allow_null_value: true, description: "parameter" }],
    variadic_parameter: { name: "b" },
    return: { type: "result" },
    summary: "summary",
    description: "description",
    deprecation_message: "message"
  }
  const functions = [{ key: "function", value: signature }]
  const part = { name: "a", type: "type", required_for_import: true, optional_for_import: false, description: "part" }
  const deferred = { reason: "PROVIDER_CONFIG_UNKNOWN" }
  const diagnostics = [
    { severity: "ERROR", summary: "summary", detail: "detail", attribute: { steps: [{ attribute_name: "a" }] } },
    { severity: "WARNING" }
  ]
  const block = {
    description: "block",
    deprecated: true,
    attributes: [
      { name: "a", type: "type", description: "attribute", write_only: true },
      version === 5 ? {} : { nested_type: { attributes: [{ name: "b" }], nesting: "MAP" } },
      ...flags.map((flag) => ({ [flag]: true }))
    ],
    block_types: [
      { type_name: "c", block: { description: "inner" }, min_items: 1, max_items: 2 },
      ...nestings.map((nesting) => ({ nesting: nesting.toUpperCase() }))
    ]
  }
  const requires_replace = [{ steps: [{ element_key_string: "k" }, { element_key_int: 0 }] }]
  return {
    GetMetadata: [
      {},
      {
        server_capabilities,
        diagnostics,
        resources: [{ type_name: "resource" }],
        data_sources: [{ type_name: "source" }],
        ephemeral_resources: [{ type_name: "ephemeral" }],
        list_resources: [{ type_name: "list" }],
        actions: [{ type_name: "action" }],
        functions: [{ name: "function" }]
      }
    ],
    GetProviderSchema: [
      {},
      {
        server_capabilities,
        diagnostics,
        provider: { version: 7, block },
        resource_schemas: [{ key: "resource" }],
        data_source_schemas: [{ key: "source" }],
        ephemeral_resource_schemas: [{ key: "ephemeral" }],
        list_resource_schemas: [{ key: "list" }],
        action_schemas: [{ key: "action", value: { schema: { version: 1 } } }],
        functions,
        provider_meta: { version: 2 }
      }
    ],
    ValidateProviderConfig: [{ config }, version === 5 ? { prepared_config: value, diagnostics } : { diagnostics }],
    ConfigureProvider: [{ config }, { diagnostics }],
    StopProvider: [{}, {}],
    ValidateResourceConfig: [{ type_name, config, client_capabilities }, { diagnostics }],
    UpgradeResourceState: [
      { type_name, version: 7, raw_state: { json: "stored", flatmap: [{ key: "k" }] } },
      { upgraded_state: value, diagnostics }
    ],
    ReadResource: [
      {
        type_name,
        current_state: prior_state,
        current_identity: identity,
        provider_meta,
        private: "private",
        client_capabilities
      },
      { new_state: value, new_identity: identity, private: "private", deferred, diagnostics }
    ],
    PlanResourceChange: [
      {
        type_name,
        prior_state,
        config,
        provider_meta,
        prior_identity: identity,
        prior_private: "private",
        client_capabilities
      },
      {
        planned_state: value,
        planned_identity: identity,
        legacy_type_system: true,
        requires_replace,
        planned_private: "private",
        deferred,
        diagnostics
      }
    ],
    ApplyResourceChange: [
      {
        type_name,
        prior_state,
        planned_state,
        config,
        provider_meta,
        planned_private: "private",
        planned_identity: identity
      },
      { new_state: value, new_identity: identity, private: "private", diagnostics }
    ],
    ImportResourceState: [
      { type_name, id: "id", identity, client_capabilities },
      { imported_resources: [{ type_name, state: value, private: "private", identity }], deferred, diagnostics }
    ],
    ValidateDataResourceConfig: [{ type_name, config }, { diagnostics }],
    ReadDataSource: [
      { type_name, config, provider_meta, client_capabilities },
      { state: value, deferred, diagnostics }
    ],
    GetResourceIdentitySchemas: [
      {},
      { identity_schemas: [{ key: "resource", value: { version: 1, identity_attributes: [part] } }], diagnostics }
    ],
    UpgradeResourceIdentity: [
      { type_name, version: 7, raw_identity: raw },
      { upgraded_identity: identity, diagnostics }
    ],
    MoveResourceState: [
      {
        source_provider_address: "provider",
        source_type_name: "from",
        source_schema_version: 7,
        source_state: raw,
        target_type_name: "type",
        source_private: "private"
      },
      { target_state: value, target_private: "private", target_identity: identity, diagnostics }
    ],
    GenerateResourceConfig: [
      { type_name, state: { json: "state" } },
      { config: { json: "config" }, diagnostics }
    ],
    ValidateEphemeralResourceConfig: [{ type_name, config }, { diagnostics }],
    OpenEphemeralResource: [
      { type_name, config, client_capabilities },
      { result: value, private: "private", renew_at, deferred, diagnostics }
    ],
    RenewEphemeralResource: [
      { type_name, private: "private" },
      { private: "private", renew_at, diagnostics }
    ],
    CloseEphemeralResource: [{ type_name, private: "private" }, { diagnostics }],
    GetFunctions: [{}, { functions, diagnostics }],
    CallFunction: [
      { name: "name", arguments: [{ json: "first" }, {}] },
      { result: value, error: { text: "wrong", function_argument: 0 } }
    ],
    ValidateListResourceConfig: [{ type_name, config }, { diagnostics }],
    ListResource: [
      { type_name, config, include_resource_object: true, limit: 9 },
      { identity, display_name: "shown", resource_object: value, diagnostic: diagnostics }
    ],
    ValidateActionConfig: [{ action_type: "type", config }, { diagnostics }],
    PlanAction: [{ action_type: "type", config }, { diagnostics }],
    InvokeAction: [
      { action_type: "type", config },
      { progress: { message: "half" }, completed: { diagnostics: [{ summary: "done" }] } }
    ]
  }
}

for (const protocol of protocols) {
  withShared(`protocol ${protocol.version} as released providers serve it`, (shared) => {
    test.each(Object.entries(Calls) as Array<[Name, Method.Any]>)(
      "%s has their name and field numbers",
      (call, declared) => {
        // The provider that protocol 6 was read from is older than this call, which is the same in both.
        const version = call === "GenerateResourceConfig" ? 5 : protocol.version
        const reflected = shared.json<Reflected>(`protocol/tfplugin${version}.json`)
        const ours = Method.method(declared, protocol)
        const method = reflected.services[`tfplugin${version}.Provider`]?.[ours.name]
        expect(method?.kind).toBe(declared.kind === "unary" ? "unary" : "server_streaming")
        expect([
          read(reflected, reflected.messages[method?.request ?? ""], ours.request.encode(request)),
          read(reflected, reflected.messages[method?.response ?? ""], ours.reply.encode(response))
        ]).toEqual(expected(protocol.version)[call])
      }
    )
  })
}
