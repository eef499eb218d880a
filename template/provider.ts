import { randomUUID } from "node:crypto"
import * as Schema from "effect/Schema"
import { Attribute, Provider, ProviderConfig, Resource, Source } from "plansafe"
import { connect } from "./client.ts"

// Each setting comes from the provider block, the environment, .env, a config file or its default, in that
// order. The config files are .acmerc.yaml in the repository, ~/.config/acme/config.yaml and /etc/acme/config.yaml.
const config = ProviderConfig.make(
  {
    directory: Attribute.optional(Schema.String, {
      description: "The folder that holds the notes.",
      env: "ACME_DIRECTORY",
      default: ".notes",
      // Notes that were made in one folder are refused in another. A host or a URL is guarded like this with no mark.
      target: true
    }),
    use_beta: Attribute.optional(Schema.Boolean, { description: "Allows beta features.", env: "ACME_USE_BETA" })
  },
  { sources: [Source.dotenv(), Source.files("acme")] }
)

// Using an attribute behind this gate is a plan error until use_beta is true.
const beta = config.gate("beta", { enable: "use_beta", default: "closed" })

// Built on first use, and never while a setting that it lists is unknown.
const client = config.client(["directory"], ({ directory }) => connect(directory))

const note = Resource.make(
  "note",
  {
    id: Attribute.computed(Schema.String, { description: "The note's id, which an import takes." }),
    text: Attribute.required(Schema.String, { description: "What the note says." }),
    // The service never shows it, so state keeps what was last applied.
    reason: Attribute.optional(Schema.String, { description: "Why it was written, for the log.", unread: true }),
    pinned: Attribute.optional(Schema.Boolean, { description: "Keeps the note on top.", gate: beta })
  },
  {
    description: "A note, kept as a file.",
    client,
    import: "id",
    create: async ({ text, reason }, { client }) => {
      const id = randomUUID()
      await client.save(id, { text, reason })
      return { id }
    },
    // Null means that the object is gone.
    read: ({ id }, { client }) => client.find(id),
    update: ({ text, reason }, { client, state }) => client.save(state.id, { text, reason }),
    delete: ({ id }, { client }) => client.remove(id),
    // Only these get the gated attributes, and only while the gate is open.
    beta: {
      read: ({ id }, { client }) => client.find(id),
      write: (changes, { client, state }) => client.save(state.id, changes)
    }
  }
)

export default Provider.make("acme", { config, resources: [note] })
