/** `kubernetes_config_map_v1`, with the schema and the identity that it has in the released provider 3.1.0. */
import { isDeepStrictEqual } from "node:util"
import * as Schema from "effect/Schema"
import { Attribute, Block, type Client, Resource, Rule, unknown } from "plansafe"
import { Address, type Api, collection, fromId, ifGone, Name, path, Texts } from "./api.ts"

const kind = "configmaps"

/** The cluster's own keys. Two prefixes in its domain are for users. */
const isInternal = (key: string): boolean =>
  (/^[^/]*kubernetes\.io(\/|$)/.test(key) && !/^(app|service\.beta)\.kubernetes\.io(\/|$)/.test(key)) ||
  key.includes("deprecated.daemonset.template.generation")

const keys = (description: string) => Attribute.optional(Texts, { ignoreExtraKeys: isInternal, description })

export const fields = {
  id: Attribute.optionalComputed(Schema.String, { replace: true, description: "`NAMESPACE/NAME`. Do not set it." }),
  metadata: Block.one(
    {
      name: Attribute.optionalComputed(Name, { replace: true, description: "Unique in the namespace." }),
      generate_name: Attribute.optional(Schema.String, {
        replace: true,
        description: "Without `name`, the server makes one that starts with this."
      }),
      namespace: Attribute.optional(Name, { default: "default", replace: true, description: "Where it lives." }),
      labels: keys("What selectors match."),
      annotations: keys("Notes for tools and people."),
      uid: Attribute.computed(Schema.String, { description: "Tells it from earlier objects of the same name." }),
      resource_version: Attribute.computed(Schema.String, { volatile: true, description: "Changes with each write." }),
      generation: Attribute.computed(Schema.Int, { volatile: true, description: "0, unless the server counts them." })
    },
    { required: true, rules: [Rule.atLeastOne(["name", "generate_name"])], description: "What identifies it." }
  ),
  data: Attribute.optional(Texts, { description: "Its keys whose values are text." }),
  binary_data: Attribute.optional(Schema.Record(Schema.String, Schema.String.check(Schema.isBase64())), {
    compare: (text) => Buffer.from(text, "base64").toString("base64"),
    description: "Its other keys, with their values in base64."
  }),
  immutable: Attribute.optional(Schema.Boolean, {
    description: "Once it is true, a change to it, to `data` or to `binary_data` replaces the config map."
  })
}

const ConfigMap = Schema.Struct({
  metadata: Schema.Struct({
    ...Address.fields,
    generateName: Schema.optional(Schema.String),
    labels: Schema.optional(Texts),
    annotations: Schema.optional(Texts),
    uid: Schema.String,
    resourceVersion: Schema.String,
    generation: Schema.optional(Schema.Int)
  }),
  data: Schema.optional(Texts),
  binaryData: Schema.optional(Texts),
  immutable: Schema.optional(Schema.Boolean)
})
const decode = Schema.decodeUnknownSync(ConfigMap)

/** All that a write returns. A label that a webhook adds is for the next refresh to show, and is no failed apply. */
const assigned = ({ metadata: { name, namespace, uid, resourceVersion, generation = 0 } }: typeof ConfigMap.Type) => ({
  id: `${namespace}/${name}`,
  metadata: { name, namespace, uid, resource_version: resourceVersion, generation }
})

/** Says which labels and annotations something else manages. */
export type Ignores = (map: "labels" | "annotations", key: string) => boolean

/** What the server leaves out is left out here, which says that it is empty. */
export const toState = (reply: unknown, ignores?: Ignores): Resource.Result<typeof fields> => {
  const stored = decode(reply)
  const { id, metadata } = assigned(stored)
  const [labels, annotations] = (["labels", "annotations"] as const).map((map) => {
    const kept = Object.entries(stored.metadata[map] ?? {}).filter(([key]) => !ignores?.(map, key))
    return kept.length > 0 ? Object.fromEntries(kept) : undefined
  })
  return {
    id,
    metadata: { ...metadata, generate_name: stored.metadata.generateName, labels, annotations },
    data: stored.data,
    binary_data: stored.binaryData,
    immutable: stored.immutable || undefined
  }
}

const differs = (a: unknown, b: unknown): boolean => !isDeepStrictEqual(a ?? {}, b ?? {})

/** A merge patch for one map, if it changes. It removes only keys that were in state, so the cluster's own stay. */
const patch = (before: object | null, after: object | null): object | undefined =>
  differs(before, after)
    ? { ...Object.fromEntries(Object.keys(before ?? {}).map((key) => [key, null])), ...after }
    : undefined

/** The type, for any provider that has a client for the API server. */
export const configMapV1 = (client: Client<Api & { readonly ignores?: Ignores }>): Resource.Resource =>
  Resource.make("config_map_v1", fields, {
    description: "Settings for pods to read, with labels, annotations and binary values.",
    client,
    import: fromId,
    identity: {
      attributes: {
        api_version: { value: "v1" },
        kind: { value: "ConfigMap" },
        name: "metadata.name",
        namespace: { from: "metadata.namespace", optional: true }
      },
      // The released provider began at version 1.
      upgrades: [(identity) => identity]
    },
    moved: ["kubernetes_config_map"],
    // The server refuses these changes to an immutable config map. An id that is about to change replaces it.
    plan: ({ immutable, data, binary_data }, { prior }) =>
      prior?.immutable && (immutable !== true || differs(data, prior.data) || differs(binary_data, prior.binary_data))
        ? { id: unknown }
        : {},
    create: async ({ metadata, data, binary_data, immutable }, { client, signal }) => {
      const { name, generate_name, namespace, labels, annotations } = metadata
      const body = {
        metadata: { name, generateName: generate_name, labels, annotations },
        data,
        binaryData: binary_data,
        immutable
      }
      return assigned(decode(await client("POST", collection(kind, namespace), signal, body)))
    },
    read: ({ metadata }, { client, signal }) => {
      // A key that is in state came from the configuration, so it is still managed here.
      const ignores: Ignores = (map, key) => !Object.hasOwn(metadata[map] ?? {}, key) && !!client.ignores?.(map, key)
      const found = (reply: unknown) => toState(reply, ignores)
      return client("GET", path(kind, metadata), signal).then(found, ifGone(kind, metadata.name))
    },
    update: async ({ metadata, data, binary_data, immutable }, { client, signal, state }) => {
      const body = {
        metadata: {
          labels: patch(state.metadata.labels, metadata.labels),
          annotations: patch(state.metadata.annotations, metadata.annotations)
        },
        data: patch(state.data, data),
        binaryData: patch(state.binary_data, binary_data),
        immutable
      }
      return assigned(decode(await client("PATCH", path(kind, state.metadata), signal, body)))
    },
    delete: ({ metadata }, { client, signal }) =>
      client("DELETE", path(kind, metadata), signal).catch(ifGone(kind, metadata.name))
  })
