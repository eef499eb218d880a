/** A provider that marks nothing, on servers in memory that keep their objects by name. The servers are the judge. */
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Attribute, Block, Provider, ProviderConfig, Resource } from "plansafe"
import { Harness } from "plansafe/testing"

export interface Server {
  /** What `identify` answers, unless the token names an account. */
  id: string | null | Error
  readonly objects: Map<string, { note: string | null; region: string | null }>
  readonly log: Array<string>
}

export const at = "bank_box.a"
export const box = (body: object = {}) => ({ [at]: { name: "a", ...body } })

export const open = async (
  cli: string | undefined,
  { identifies = false, nested = false, url = {}, port = { target: false } as object } = {}
) => {
  const servers = new Map<string, Server>()
  /** The server behind an address. Every port of localhost is a tunnel to one. */
  const server = (address: string, token = ""): Server => {
    const key = address.replace(/localhost:\d+/, "localhost").replace(/[?&]token=\w+/, "") + token
    if (!servers.has(key)) servers.set(key, { id: `id-${servers.size + 1}`, objects: new Map(), log: [] })
    return servers.get(key) as Server
  }
  const address = Attribute.optional(Schema.String, { env: "BANK_URL", ...url })
  const config = ProviderConfig.make({
    url: nested ? Attribute.optional(Schema.String, { target: false }) : address,
    cluster: Block.one({ host: nested ? address : Attribute.optional(Schema.String, { target: false }) }),
    port: Attribute.optional(Schema.Int, { env: "BANK_PORT", ...port }),
    token: Attribute.optional(Schema.String, { env: "BANK_TOKEN", sensitive: true }),
    region: Attribute.optional(Schema.String, { env: "BANK_REGION" }),
    tags: Attribute.optional(Attribute.map(Schema.String)),
    beta: Attribute.optional(Schema.Boolean, { env: "BANK_BETA" })
  })
  const gate = config.feature("beta", { enable: "beta", default: "closed" })
  const reveal = (text: unknown) => (Redacted.isRedacted(text) ? String(Redacted.value(text)) : String(text ?? ""))
  const identify = ({ id, log }: Server) => {
    log.push("WHO")
    return id instanceof Error ? Promise.reject(id) : id
  }
  const client = config.client(
    ["url", "port", "cluster", "token"],
    ({ url, cluster, token }) => server(reveal(nested ? cluster?.host : url), reveal(token)),
    identifies ? { identify } : {}
  )
  const put = (input: { name: string; note: string | null; region: string | null }, { client }: { client: Server }) => {
    client.log.push("PUT")
    client.objects.set(input.name, { note: input.note, region: input.region })
    return { id: input.name }
  }
  const resource = Resource.make(
    "box",
    {
      id: Attribute.computed(Schema.String),
      name: Attribute.required(Schema.String, { replace: true }),
      note: Attribute.optional(Schema.String),
      tint: Attribute.optional(Schema.String, { gate, gatedValues: ["red"], unread: true }),
      region: Attribute.optional(Schema.String, { inherit: config.setting("region"), replace: true }),
      labels: Attribute.optional(Attribute.map(Schema.String), { unread: true }),
      all_labels: Attribute.computed(Attribute.map(Schema.String), {
        inherit: config.setting("tags"),
        merge: "labels",
        replace: true
      })
    },
    {
      client,
      create: put,
      update: put,
      read: (state, { client }) => {
        client.log.push("GET")
        const found = client.objects.get(state.name)
        return found ? { ...state, ...found } : null
      },
      delete: ({ name }, { client }) => {
        client.log.push("DELETE")
        client.objects.delete(name)
      }
    }
  )
  const harness = await Harness.open(Provider.make("bank", { config, resources: [resource] }), { cli })
  return {
    harness,
    server,
    /** What any server was sent since the last time, without reads. */
    writes: () => [...servers.values()].flatMap(({ log }) => log.splice(0)).filter((one) => !/GET|WHO/.test(one)),
    recorded: () => harness.state()[at]?.attributes.provider_target,
    [Symbol.asyncDispose]: () => harness.close()
  }
}

export const said = ({ diagnostics }: Harness.Result, severity = "error"): string =>
  diagnostics.flatMap((one) => (one.severity === severity ? `${one.summary}: ${one.detail}` : [])).join("\n")

/** The variable that an error offers, as an operator would paste it. */
export const offered = (result: Harness.Result, name: string): Record<string, string> => {
  const [, value = ""] = new RegExp(`^ +${name}='?(.*?)'?$`, "m").exec(said(result)) ?? []
  return value ? { [name]: value } : {}
}
