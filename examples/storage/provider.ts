import * as Schema from "effect/Schema"
import { Attribute, Provider, Resource, Rule } from "plansafe"
import * as Folder from "../Folder.ts"

const { config, client } = Folder.connect("storage")

type Named = { readonly name: string }
type Context = Resource.Context<Folder.Folder>

/** The handlers of a kind of object that is stored under its name. */
const stored = (kind: string) => ({
  client,
  import: "name" as const,
  create: (input: Named, { client }: Context) =>
    client.create(kind, input.name, { ...input, id: input.name }).then(() => ({ id: input.name })),
  read: ({ name }: Named, { client }: Context) => client.read(kind, name),
  update: (input: Named, { client }: Context) => client.update(kind, input.name, { ...input, id: input.name }),
  delete: ({ name }: Named, { client }: Context) => client.delete(kind, name)
})

const id = Attribute.computed(Schema.String, { description: "The same as `name`." })
const name = Attribute.required(Schema.NonEmptyString, { replace: true, description: "Unique among its kind." })

// The service once took capitals and underscores too, and such buckets still exist.
const bucketName = Rule.pattern(/^[a-z0-9][a-z0-9.-]*$/, {
  message: "must have only small letters, digits, dots and hyphens, and start with a letter or digit"
})

const bucket = Resource.make(
  "bucket",
  {
    id,
    name: Attribute.required(Schema.NonEmptyString, {
      replace: true,
      rules: [bucketName],
      description: "Unique among buckets."
    }),
    location: Attribute.optional(Schema.String, { replace: true, description: "Where its data is kept." }),
    labels: Attribute.optional(Attribute.map(Schema.String), { description: "Keys and values to find it by." })
  },
  { ...stored("bucket"), description: "A bucket of objects." }
)

const runtimes = ["nodejs20.x", "nodejs22.x", "python3.12", "python3.13", "java21"]

const storedFunction = Resource.make(
  "function",
  {
    id,
    name,
    runtime: Attribute.required(Schema.String, { rules: [Rule.oneOf(runtimes)], description: "What runs its code." })
  },
  { ...stored("function"), description: "A function that runs on demand." }
)

const volume = Resource.make(
  "volume",
  {
    id,
    name,
    type: Attribute.required(Schema.String, { description: "Such as `gp3`, `io1` or `io2`." }),
    snapshot: Attribute.optional(Schema.String, {
      replace: true,
      unread: true,
      description: "The snapshot that it starts from."
    }),
    multi_attach_enabled: Attribute.optional(Schema.Boolean, {
      default: false,
      description: "Whether servers can share it."
    })
  },
  {
    ...stored("volume"),
    description: "A disk for a server.",
    rules: [
      Rule.across(["type", "multi_attach_enabled"], {
        id: "multi-attach-type",
        message: 'do not go together: only an "io1" volume can have multi-attach',
        test: ({ type, multi_attach_enabled }) => !multi_attach_enabled || type === "io1"
      })
    ]
  }
)

export default Provider.make("storage", { config, resources: [bucket, storedFunction, volume] })
