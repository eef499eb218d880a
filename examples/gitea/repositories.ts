import * as Schema from "effect/Schema"
import { Attribute, type Resource } from "plansafe"
import { Rest } from "plansafe/http"
import { description, fixed, flag, id, required, secret, shown, text } from "./attributes.ts"
import { client } from "./config.ts"

// Neither has `replace`, so a rename keeps what is in the repository.
const owner = required("The organisation that owns the repository.")
const inRepository = { owner, repository: required("The repository's name.") }
const repo = "/repos/{owner}/{repository}"

export const repository: Resource.Resource = Rest.resource(
  "repository",
  {
    id,
    owner,
    name: required("Its name."),
    description,
    website: text("Its home page."),
    private: flag("Whether only members can see it."),
    has_issues: flag("Whether it has an issue tracker.", true),
    has_wiki: flag("Whether it has a wiki.", true),
    clone_url: shown("Its address for Git.")
  },
  {
    description: "A repository of an organisation.",
    client,
    path: "/repos/{owner}/{name}",
    collection: "/orgs/{owner}/repos",
    identity: ["owner", "name"],
    names: { owner: "owner.login" },
    requests: { create: { sends: ["name", "description", "private"] }, read: "/repositories/{id}" }
  }
)

export const branchProtection: Resource.Resource = Rest.resource(
  "branch_protection",
  {
    ...inRepository,
    rule_name: fixed("A branch, or a pattern such as `release/*`."),
    enable_push: flag("Whether writers may push without a pull request."),
    require_signed_commits: flag("Whether every commit must be signed."),
    required_approvals: Attribute.optional(Schema.Int, { default: 0, description: "How many a pull request needs." })
  },
  {
    description: "A rule that protects branches.",
    client,
    path: `${repo}/branch_protections/{rule_name}`,
    identity: ["owner", "repository", "rule_name"]
  }
)

// Written plainly, either of these events would subscribe to its whole family.
const alone = (events: unknown) =>
  (events as Array<string>).map((one) => one.replace(/^(issues|pull_request)$/, "$1_only"))

export const webhook: Resource.Resource = Rest.resource(
  "webhook",
  {
    id,
    ...inRepository,
    url: required("Where events are sent."),
    content_type: Attribute.optional(Schema.Literals(["json", "form"]), {
      default: "json",
      description: "In what form."
    }),
    events: Attribute.optional(Attribute.set(Schema.String), { default: ["push"], description: "What to send." }),
    active: flag("Whether it is on.", true),
    secret_wo: Attribute.optional(Schema.String, { ...secret, description: "The key that signs each event." }),
    secret_wo_version: Attribute.optional(Schema.Int, { replace: true, description: "Change it to use a new key." })
  },
  {
    description: "A webhook of a repository.",
    client,
    path: `${repo}/hooks/{id}`,
    identity: ["owner", "repository", "id"],
    names: {
      url: "config.url",
      content_type: "config.content_type",
      secret_wo: "config.secret",
      secret_wo_version: null,
      events: { encode: alone }
    },
    requests: { create: { wrap: (hook) => ({ ...hook, type: "gitea" }) }, update: { sends: "all" } }
  }
)

const name = Attribute.required(Schema.String, { replace: true, compare: "ignore-case", description: "Its name." })

export const actionSecret: Resource.Resource = Rest.resource(
  "action_secret",
  {
    ...inRepository,
    name,
    description,
    value_wo: Attribute.required(Schema.String, { ...secret, description: "Its value, sent with every write." }),
    value_wo_version: Attribute.optional(Schema.Int, { description: "Change it to send `value_wo` again." })
  },
  {
    description: "A secret for a repository's workflows.",
    client,
    path: `${repo}/actions/secrets/{name}`,
    identity: ["owner", "repository", "name"],
    names: { value_wo: "data", value_wo_version: null },
    requests: { create: "PUT", read: { list: true }, update: "PUT" }
  }
)

export const actionVariable: Resource.Resource = Rest.resource(
  "action_variable",
  { ...inRepository, name, description, value: required("Its value.") },
  {
    description: "A variable for a repository's workflows.",
    client,
    path: `${repo}/actions/variables/{name}`,
    identity: ["owner", "repository", "name"],
    requests: { create: `POST ${repo}/actions/variables/{name}`, read: { names: { value: "data" } }, update: "PUT" }
  }
)

export const deployKey: Resource.Resource = Rest.resource(
  "deploy_key",
  {
    id,
    ...inRepository,
    title: fixed("Its name."),
    key: Attribute.required(Schema.String, {
      replace: true,
      compare: (key) => key.trim(),
      description: "An SSH public key."
    }),
    read_only: Attribute.optional(Schema.Boolean, {
      default: true,
      replace: true,
      description: "Whether it cannot push."
    })
  },
  {
    description: "An SSH key for one repository. Any change replaces it.",
    client,
    path: `${repo}/keys/{id}`,
    identity: ["owner", "repository", "id"]
  }
)

const sixDigits = (color: string): string =>
  color
    .toLowerCase()
    .replace("#", "")
    .replace(/^(.)(.)(.)$/, "$1$1$2$2$3$3")

export const label: Resource.Resource = Rest.resource(
  "label",
  {
    id,
    ...inRepository,
    name: required("Its name."),
    color: Attribute.required(Schema.String, { compare: sixDigits, description: "In hexadecimal, such as `#00aabb`." }),
    description
  },
  { description: "A label for issues.", client, path: `${repo}/labels/{id}`, identity: ["owner", "repository", "id"] }
)
