/** Types from the Swagger that a real Gitea gives of itself. */
import type { Provider } from "plansafe"
import { Scenario } from "plansafe/testing"
import { beforeAll, expect, test } from "vitest"
import type { Corrections } from "../../src/stages/generate/Corrections.ts"
import * as Gitea from "../support/Gitea.ts"
import { needs } from "../support/Programs.ts"
import { saved } from "./Documents.ts"
import * as Generated from "./Generated.ts"
import { type Case, steps } from "./Lifecycle.ts"

const inRepository = { owner: "acme", repo: "site" }
const described = (made: object, name = "description"): Case => ({
  made: { ...made, [name]: "a" },
  changed: { [name]: "b" },
  removed: { [name]: undefined }
})
const hook = (parents: object): Case => ({
  made: {
    ...parents,
    type: "gitea",
    config: { url: "http://127.0.0.1:1/", content_type: "json" },
    events: ["push"],
    branch_filter: "main"
  },
  changed: { active: true },
  removed: { active: undefined }
})

/** Each has its path in the description, and the same in its attributes. */
const cases: Readonly<Record<string, readonly [from: string, path: string, life: Case]>> = {
  org: [
    "/orgs/{org}",
    "/orgs/{name}",
    {
      made: { username: "NAME", description: "a" },
      changed: { website: "https://a.test" },
      removed: { description: undefined }
    }
  ],
  org_label: [
    "/orgs/{org}/labels/{id}",
    "/orgs/{org}/labels/{id}",
    described({ org: "acme", name: "NAME", color: "00aabb" })
  ],
  repo_label: [
    "/repos/{owner}/{repo}/labels/{id}",
    "/repos/{owner}/{repo}/labels/{id}",
    described({ ...inRepository, name: "NAME", color: "00aabb" })
  ],
  milestone: [
    "/repos/{owner}/{repo}/milestones/{id}",
    "/repos/{owner}/{repo}/milestones/{id}",
    described({ ...inRepository, title: "NAME" })
  ],
  org_hook: ["/orgs/{org}/hooks/{id}", "/orgs/{org}/hooks/{id}", hook({ org: "acme" })],
  repo_hook: ["/repos/{owner}/{repo}/hooks/{id}", "/repos/{owner}/{repo}/hooks/{id}", hook(inRepository)],
  user_hook: ["/user/hooks/{id}", "/user/hooks/{id}", hook({})],
  release: [
    "/repos/{owner}/{repo}/releases/{id}",
    "/repos/{owner}/{repo}/releases/{id}",
    {
      made: { ...inRepository, tag_name: "NAME", name: "a" },
      changed: { name: "b", prerelease: true },
      removed: { prerelease: undefined }
    }
  ],
  branch_protection: [
    "/repos/{owner}/{repo}/branch_protections/{name}",
    "/repos/{owner}/{repo}/branch_protections/{rule_name}",
    described({ ...inRepository, rule_name: "NAME" }, "protected_file_patterns")
  ],
  repo_action_variable: [
    "/repos/{owner}/{repo}/actions/variables/{variablename}",
    "/repos/{owner}/{repo}/actions/variables/{name}",
    { ...described({ ...inRepository, name: "NAME", value: "a" }), changed: { value: "b" } }
  ],
  issue: [
    "/repos/{owner}/{repo}/issues/{index}",
    "/repos/{owner}/{repo}/issues/{number}",
    described({ ...inRepository, title: "NAME" }, "body")
  ]
}

const whole = { requests: { update: { sends: "all" } } }
const ofTypes: Readonly<Record<string, object>> = {
  // Their PATCH resets what it leaves out.
  org: whole,
  org_hook: whole,
  repo_hook: whole,
  user_hook: whole,
  branch_protection: { key: "rule_name" },
  issue: { key: "number" }
}

const schemas: NonNullable<Corrections["schemas"]> = {
  ActionVariable: { name: { compare: "ignore-case" }, data: { omit: true } },
  CreateVariableOption: { value: { readAs: "data" } },
  BranchProtection: { priority: { mode: "optionalComputed" }, branch_name: { omit: true } },
  Issue: { state: { default: "open" } },
  Release: { target_commitish: { mode: "optionalComputed" } }
}

needs(["gitea", "terraform-1.15"], "Gitea's types", (program, cli) => {
  let server: Gitea.Gitea
  let [plain, corrected]: Array<Provider.Provider> = []
  beforeAll(async () => {
    server = await Gitea.start(program)
    return server.stop
  })
  beforeAll(async () => {
    await server.api("POST", "/orgs", { username: "acme" })
    await server.api("POST", "/orgs/acme/repos", { name: "site", auto_init: true })
    const made = await Generated.init("gitea", {
      from: saved(await (await fetch(`${server.url}/swagger.v1.json`)).text())
    })
    plain = await made.load()
    const types = Object.fromEntries(Object.entries(cases).map(([name, [from]]) => [name, { from, ...ofTypes[name] }]))
    await made.generate({ types, schemas })
    corrected = await made.load()
  })

  const run = (provider: Provider.Provider | undefined, type: string, name: string, options: object = {}) => {
    const [, path = "", life] = cases[type] ?? []
    const valuesIn = (state: Readonly<Record<string, unknown>>) =>
      Array.from(path.matchAll(/\{(\w+)\}/g), ([, one = ""]) => state[one])
    const judge = {
      read: async (state: Readonly<Record<string, unknown>>) => {
        const found = await server.api(
          "GET",
          path.replace(/\{(\w+)\}/g, (_, one) => String(state[one]))
        )
        return found && { ...found, updated_at: null }
      },
      importId: (state: Readonly<Record<string, unknown>>) => valuesIn(state).join("/")
    }
    const named = JSON.parse(JSON.stringify(life?.made).replace("NAME", name))
    const all = steps(
      `gitea_${type}.a`,
      { endpoint: server.url, token: server.token },
      { ...(life as Case), made: named },
      judge
    )
    return Scenario.run(provider as Provider.Provider, all, options)
  }

  test.each(Object.keys(cases))("%s goes through its life", (type) => run(corrected, type, "corrected", { cli }))

  test("these need no correction", async () => {
    const passed: Array<string> = []
    for (const type of Object.keys(cases))
      await run(plain, type, "plain").then(
        () => passed.push(type),
        () => {}
      )
    expect(passed).toEqual(["org_label", "repo_label", "milestone"])
  })
})
