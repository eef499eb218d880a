import * as Schema from "effect/Schema"
import { Attribute, Provider, Resource, Rule } from "plansafe"
import * as Folder from "../Folder.ts"

const { config, client } = Folder.connect("firewall")

const rule = Attribute.object({
  protocol: Attribute.required(Schema.String, {
    rules: [Rule.oneOf(["tcp", "udp", "icmp"])],
    description: "The kind of traffic."
  }),
  destination_addresses: Attribute.required(Attribute.list(Schema.String), {
    rules: [Rule.size({ min: 1 })],
    description: "Addresses or ranges, such as `192.0.2.0/24`."
  }),
  destination_port: Attribute.optional(Schema.String, { description: "A port, or a range such as `8000-8080`." }),
  action: Attribute.optional(Schema.String, { default: "allow", description: "What to do with the traffic." }),
  description: Attribute.optional(Schema.String, { description: "What the rule is for." }),
  position: Attribute.computed(Schema.Number, { volatile: true, description: "Its place in the order, from 1." })
})

const numbered = <A>({ server_id, firewall_rules }: { server_id: string; firewall_rules: ReadonlyArray<A> }) => ({
  id: server_id,
  firewall_rules: firewall_rules.map((one, index) => ({ ...one, position: index + 1 }))
})

const serverRules = Resource.make(
  "server_rules",
  {
    id: Attribute.computed(Schema.String, { description: "The same as `server_id`." }),
    server_id: Attribute.required(Schema.NonEmptyString, { replace: true, description: "The server that they guard." }),
    firewall_rules: Attribute.required(Attribute.list(rule), { description: "The rules, in order." })
  },
  {
    description: "All the firewall rules of one server, in order.",
    client,
    import: "server_id",
    create: (input, { client }) =>
      client.create("firewall", input.server_id, numbered(input)).then(() => numbered(input)),
    read: ({ server_id }, { client }) => client.read("firewall", server_id),
    update: (input, { client }) =>
      client.update("firewall", input.server_id, numbered(input)).then(() => numbered(input)),
    delete: ({ server_id }, { client }) => client.delete("firewall", server_id)
  }
)

export default Provider.make("firewall", { config, resources: [serverRules] })
