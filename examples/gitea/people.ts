import * as Schema from "effect/Schema"
import { Attribute, type Resource } from "plansafe"
import { Rest } from "plansafe/http"
import { description, fixed, flag, id, required, secret, text, visibility } from "./attributes.ts"
import { client } from "./config.ts"

const full_name = text("The name that people see.")

export const org: Resource.Resource = Rest.resource(
  "org",
  { id, name: required("Its name in URLs."), full_name, description, website: text("Its home page."), visibility },
  {
    description: "An organisation.",
    client,
    path: "/orgs/{name}",
    identity: ["name"],
    names: { name: "username" },
    requests: {
      update: [
        { method: "POST", path: "/orgs/{name}/rename", sends: ["name"], names: { name: "new_name" } },
        { sends: "all" }
      ]
    }
  }
)

export const team: Resource.Resource = Rest.resource(
  "team",
  {
    id,
    org: required("Its organisation."),
    name: required("Its name."),
    description,
    includes_all_repositories: flag("Whether it has every repository of the organisation."),
    units: Attribute.required(Attribute.map(Schema.String), {
      description: "Its access, `read` or `write`, to each part of a repository, such as `repo.code`."
    })
  },
  {
    description: "A team in an organisation.",
    client,
    path: "/teams/{id}",
    collection: "/orgs/{org}/teams",
    identity: ["id"],
    names: { org: "organization.name", units: "units_map" },
    requests: { update: { sends: "all" } }
  }
)

export const teamMember: Resource.Resource = Rest.resource(
  "team_member",
  { team_id: fixed("The team's `id`."), username: fixed("The user.") },
  {
    description: "A user's membership of a team.",
    client,
    path: "/teams/{team_id}/members/{username}",
    identity: ["team_id", "username"],
    names: { username: "login" },
    requests: { create: "PUT" }
  }
)

export const user: Resource.Resource = Rest.resource(
  "user",
  {
    id,
    username: fixed("The name to sign in with."),
    email: required("Their address."),
    full_name,
    visibility,
    admin: flag("Whether they administer the server."),
    password_wo: Attribute.optional(Schema.String, { ...secret, description: "Needed to create the user." }),
    password_wo_version: Attribute.optional(Schema.Int, { description: "Change it to send `password_wo` again." })
  },
  {
    description: "A user. The token must be an administrator's.",
    client,
    path: "/users/{username}",
    identity: ["username"],
    names: { admin: "is_admin", password_wo: "password", password_wo_version: null },
    requests: {
      create: {
        path: "/admin/users",
        sends: ["username", "email", "full_name", "visibility", "password_wo"],
        wrap: (user) => ({ ...user, must_change_password: false })
      },
      update: {
        path: "/admin/users/{username}",
        sends: "all",
        names: { admin: "admin" },
        wrap: (user) => ({ ...user, login_name: user.login_name || user.login })
      },
      delete: "/admin/users/{username}"
    }
  }
)

export const accessToken: Resource.Resource = Rest.resource(
  "access_token",
  {
    id,
    username: fixed("Whose it is."),
    name: fixed("Its name."),
    scopes: Attribute.required(Attribute.set(Schema.String), { replace: true, description: "Such as `read:user`." }),
    token: Attribute.computed(Schema.String, { sensitive: true, unread: true, description: "Null after an import." })
  },
  {
    description: "A user's access token. Any change replaces it.",
    client,
    path: "/users/{username}/tokens/{id}",
    identity: ["username", "id"],
    names: { token: "sha1" },
    requests: { read: { list: true } }
  }
)
