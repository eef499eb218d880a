/** The life of one object of each type, and what Gitea must hold at each stage of it. */
import { expect } from "vitest"
import type { Gitea } from "../../support/Gitea.ts"

export interface Life {
  /** Its arguments, one a line. */
  readonly first: string
  readonly second: string
  /** Where Gitea has it. With `among`, that is a list, and this picks it out. */
  path(id: string): string
  readonly among?: string
  readonly created: object
  readonly updated: object
  /** A change by hand, at its own path unless that is given. */
  readonly drift: readonly [method: string, body: object, path?: (id: string) => string]
  /** Whether it can change only by being replaced. */
  readonly replaced?: true
  importId(id: string): string
}

/** What Gitea holds of it, or null. `id` is its own, or a member's team's. */
export const held = async (gitea: Gitea, { path, among }: Life, id: string): Promise<unknown> => {
  const found = await gitea.api("GET", path(id))
  return among === undefined ? found : (found?.find(({ name }: { name: string }) => name === among) ?? null)
}

const publicKey = (byte: number) =>
  `ssh-ed25519 ${Buffer.concat([Buffer.from("\0\0\0\vssh-ed25519\0\0\0 "), Buffer.alloc(32, byte)]).toString("base64")} ci`

const inRepository = (rest: string) => `owner = gitea_repository.a.owner\nrepository = gitea_repository.a.name\n${rest}`
const repo = "/repos/acme/site"

export const lives: Readonly<Record<string, Life>> = {
  org: {
    first: 'name = "acme"\ndescription = "Ours"\nwebsite = "https://example.com"\nfull_name = "Acme"',
    second: 'name = "acme"\nwebsite = "https://example.com"\nfull_name = "Acme"\nvisibility = "limited"',
    path: () => "/orgs/acme",
    created: { description: "Ours", website: "https://example.com", full_name: "Acme", visibility: "public" },
    updated: { description: "", website: "https://example.com", full_name: "Acme", visibility: "limited" },
    drift: ["PATCH", { description: "By hand" }],
    importId: () => "acme"
  },
  user: {
    first:
      'username = "ann"\nemail = "ann@example.com"\nfull_name = "Ann"\nadmin = true\npassword_wo = "first-password"',
    second: 'username = "ann"\nemail = "ann@example.org"\npassword_wo = "first-password"',
    path: () => "/users/ann",
    created: { email: "ann@example.com", full_name: "Ann", is_admin: true },
    updated: { email: "ann@example.org", full_name: "", is_admin: false },
    drift: ["PATCH", { login_name: "ann", admin: true }, () => "/admin/users/ann"],
    importId: () => "ann"
  },
  team: {
    first:
      'org = gitea_org.a.name\nname = "web"\ndescription = "Ours"\nunits = { "repo.code" = "write", "repo.issues" = "read" }',
    second:
      'org = gitea_org.a.name\nname = "front"\nunits = { "repo.code" = "read" }\nincludes_all_repositories = true',
    path: (id) => `/teams/${id}`,
    created: { name: "web", description: "Ours", units_map: { "repo.code": "write", "repo.issues": "read" } },
    updated: {
      name: "front",
      description: "",
      units: ["repo.code"],
      units_map: { "repo.code": "read" },
      includes_all_repositories: true
    },
    drift: ["PATCH", { units_map: { "repo.code": "write", "repo.wiki": "write" } }],
    importId: (id) => id
  },
  team_member: {
    first: 'team_id = gitea_team.a.id\nusername = "boss"',
    second: "team_id = gitea_team.a.id\nusername = gitea_user.a.username",
    path: (id) => `/teams/${id}/members`,
    created: [{ login: "boss" }],
    updated: [{ login: "ann" }],
    drift: ["DELETE", {}, (id) => `/teams/${id}/members/ann`],
    replaced: true,
    importId: (id) => `${id}/ann`
  },
  access_token: {
    first: 'username = gitea_user.a.username\nname = "ci"\nscopes = ["read:user", "write:issue"]',
    second: 'username = gitea_user.a.username\nname = "ci"\nscopes = ["read:user"]',
    path: () => "/users/ann/tokens",
    among: "ci",
    created: { scopes: ["write:issue", "read:user"] },
    updated: { scopes: ["read:user"] },
    drift: ["DELETE", {}, () => "/users/ann/tokens/ci"],
    replaced: true,
    importId: (id) => `ann/${id}`
  },
  repository: {
    first: 'owner = gitea_org.a.name\nname = "site"\nwebsite = "https://example.com"\nhas_wiki = false',
    second: 'owner = gitea_org.a.name\nname = "site"\ndescription = "Ours"\nprivate = true',
    path: () => repo,
    created: { website: "https://example.com", has_wiki: false, has_issues: true, private: false },
    updated: { website: "", description: "Ours", has_wiki: true, private: true },
    drift: ["PATCH", { private: false, description: "" }],
    importId: () => "acme/site"
  },
  branch_protection: {
    first: inRepository('rule_name = "release/*"\nrequired_approvals = 2\nenable_push = true'),
    second: inRepository('rule_name = "release/*"\nrequire_signed_commits = true\nenable_push = true'),
    path: () => `${repo}/branch_protections/release%2F*`,
    created: { required_approvals: 2, enable_push: true },
    updated: { required_approvals: 0, enable_push: true, require_signed_commits: true },
    drift: ["PATCH", { enable_push: false }],
    importId: () => "acme/site/release/*"
  },
  webhook: {
    first: inRepository(
      'url = "http://127.0.0.1:9/a"\nevents = ["issues", "release"]\nactive = false\nsecret_wo = "signing-key"'
    ),
    second: inRepository(
      'url = "http://127.0.0.1:9/b"\nevents = ["issues", "release"]\nactive = false\nsecret_wo = "signing-key"'
    ),
    path: (id) => `${repo}/hooks/${id}`,
    created: { config: { url: "http://127.0.0.1:9/a", content_type: "json" }, active: false },
    updated: {
      config: { url: "http://127.0.0.1:9/b", content_type: "json" },
      events: expect.toSatisfy((events: Array<string>) => `${events.toSorted()}` === "issues,release")
    },
    drift: ["PATCH", { events: ["fork"] }],
    importId: (id) => `acme/site/${id}`
  },
  action_secret: {
    first: inRepository('name = "key"\nvalue_wo = "hidden-value"'),
    second: inRepository('name = "key"\nvalue_wo = "hidden-value"\ndescription = "Ours"'),
    path: () => `${repo}/actions/secrets`,
    among: "KEY",
    created: { description: "" },
    updated: { description: "Ours" },
    drift: ["PUT", { data: "other", description: "By hand" }, () => `${repo}/actions/secrets/KEY`],
    importId: () => "acme/site/KEY"
  },
  action_variable: {
    first: inRepository('name = "mode"\nvalue = "quick"\ndescription = "Ours"'),
    second: inRepository('name = "mode"\nvalue = "slow"\ndescription = "Ours"'),
    path: () => `${repo}/actions/variables/MODE`,
    created: { data: "quick", description: "Ours" },
    updated: { data: "slow", description: "Ours" },
    drift: ["PUT", { value: "by hand" }],
    importId: () => "acme/site/MODE"
  },
  deploy_key: {
    first: inRepository(`title = "ci"\nkey = "${publicKey(1)}\\n"`),
    second: inRepository(`title = "ci"\nkey = "${publicKey(2)}\\n"\nread_only = false`),
    path: (id) => `${repo}/keys/${id}`,
    created: { key: publicKey(1), read_only: true },
    updated: { key: publicKey(2), read_only: false },
    drift: ["DELETE", {}],
    replaced: true,
    importId: (id) => `acme/site/${id}`
  },
  label: {
    first: inRepository('name = "bug"\ncolor = "#EE0701"\ndescription = "Ours"'),
    second: inRepository('name = "fault"\ncolor = "#abc"'),
    path: (id) => `${repo}/labels/${id}`,
    created: { name: "bug", color: "ee0701", description: "Ours" },
    updated: { name: "fault", color: "aabbcc", description: "" },
    drift: ["PATCH", { color: "000000" }],
    importId: (id) => `acme/site/${id}`
  }
}
