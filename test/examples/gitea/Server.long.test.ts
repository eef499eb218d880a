/** The gitea example under the real CLIs, on a real Gitea. What the server holds decides each check. */
import { once } from "node:events"
import { readFileSync } from "node:fs"
import { createServer, request } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest"
import { type Env, Workspace } from "../../../src/testing/Workspace.ts"
import { packaged } from "../../support/Build.ts"
import * as Gitea from "../../support/Gitea.ts"
import { eachCli, needs, oneCli } from "../../support/Programs.ts"
import { clean } from "../kubernetes/Cluster.ts"
import { held, type Life, lives } from "./Types.ts"

const each = <A>(part: (life: Life, type: string) => A) =>
  Object.fromEntries(Object.entries(lives).map(([type, life]) => [`gitea_${type}.a`, part(life, type)]))
const hcl = (part: (life: Life, type: string) => string) => Object.values(each(part)).join("\n")
const block = (type: string, body: string) => `resource "gitea_${type}" "a" {\n${body}\n}`
const resources = (stage: "first" | "second") => hcl((life, type) => block(type, life[stage]))

/** A repository with one of each type that lies in it. */
const furnished = (org: string, repository: string) => `
resource "gitea_org" "a" { name = "${org}" }
resource "gitea_repository" "a" {
  owner = gitea_org.a.name
  name  = "${repository}"
}
${hcl((life, type) => (life.first.includes("gitea_repository.a") ? block(type, life.first) : ""))}`

needs(["gitea"], "a real Gitea", (program) => {
  let gitea: Gitea.Gitea
  beforeAll(async () => {
    gitea = await Gitea.start(program)
  })
  afterAll(() => gitea?.stop())

  /** Another address of the server, as a proxy or a cluster gives it one, which notes each request. */
  const front = async () => {
    const sent: Array<string> = []
    const server = createServer((from, reply) => {
      sent.push(`${from.method} ${from.url?.replace("/api/v1", "")}`)
      const onward = request(gitea.url + from.url, { method: from.method, headers: from.headers })
      from
        .pipe(onward)
        .on("response", (answer) => answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers)))
    })
    await once(server.listen(0, "127.0.0.1"), "listening")
    onTestFinished(() => void server.close())
    return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, sent: () => sent.splice(0) }
  }
  const open = async (cli: string, env: Env = {}) =>
    Workspace.make({
      cli,
      providers: { gitea: await packaged("examples/gitea/provider.ts") },
      env: { GITEA_URL: gitea.url, GITEA_TOKEN: gitea.token, ...env }
    })

  oneCli("under", (cli) => {
    test("every type is created, updated, repaired after drift, imported with no change by id and by identity, and destroyed", async () => {
      await using workspace = await open(cli)
      const ids: Record<string, string> = {}
      const holds = async (stage: "created" | "updated") => {
        const state = workspace.state()
        for (const [address, life] of Object.entries(each((life) => life))) {
          const { id, team_id } = state[address]?.attributes ?? {}
          ids[address] = String(id ?? team_id)
          expect(await held(gitea, life, String(ids[address])), address).toMatchObject(life[stage])
        }
        expect(await clean(workspace.plan())).toEqual({})
      }
      const stateFile = () => readFileSync(join(workspace.directory, "terraform.tfstate"), "utf8")
      const idOf = (type: string) => String(ids[`gitea_${type}.a`])

      workspace.write(resources("first"))
      expect(await clean(workspace.apply())).toEqual(each(() => "create"))
      await holds("created")

      const signsIn = async (authorization: string) =>
        (await fetch(`${gitea.url}/api/v1/user`, { headers: { authorization } })).ok
      expect(await signsIn(`Basic ${btoa("ann:first-password")}`)).toBe(true)
      await gitea.api("PATCH", "/admin/users/ann", { login_name: "ann", password: "her-own-password" })

      // What the example does not declare must outlast its updates.
      const [profile, hook] = [{ location: "Delft" }, { branch_filter: "main", authorization_header: "Bearer b" }]
      const amend = async (path: string, more: object) =>
        gitea.api("PATCH", path, { ...(await gitea.api("GET", path)), ...more })
      await amend("/orgs/acme", profile)
      await amend(`/repos/acme/site/hooks/${idOf("webhook")}`, { ...hook, events: ["issues_only", "release"] })
      workspace.write(resources("second"))
      expect(await clean(workspace.apply())).toEqual(each((life) => (life.replaced ? "replace" : "update")))
      await holds("updated")
      expect(await gitea.api("GET", "/orgs/acme")).toMatchObject(profile)
      expect(await gitea.api("GET", `/repos/acme/site/hooks/${idOf("webhook")}`)).toMatchObject(hook)
      expect(stateFile()).not.toMatch(/first-password|signing-key|hidden-value/)
      expect(await signsIn(`Basic ${btoa("ann:her-own-password")}`)).toBe(true)
      expect(await signsIn(`token ${workspace.state()["gitea_access_token.a"]?.attributes.token}`)).toBe(true)

      for (const [type, { drift, path }] of Object.entries(lives))
        expect(await gitea.api(drift[0], (drift[2] ?? path)(idOf(type)), drift[1]), type).not.toBeNull()
      expect(await clean(workspace.apply())).toEqual(each((life) => (life.replaced ? "create" : "update")))
      await holds("updated")

      const { url, sent } = await front()
      await using importer = await open(cli, { GITEA_URL: url })
      importer.write(resources("second"))
      importer.write(
        hcl((life, type) => `import {\nto = gitea_${type}.a\nid = "${life.importId(idOf(type))}"\n}`),
        "import.tf"
      )
      expect(await clean(importer.plan())).toEqual(each(() => "import"))
      // OpenTofu 1.11 has no identities.
      const stored: Array<{ type: string; instances: [{ identity: object }] }> = JSON.parse(stateFile()).resources
      const identity = (type: string) =>
        JSON.stringify(stored.find((one) => one.type === `gitea_${type}`)?.instances[0].identity)
      if (cli.endsWith("terraform"))
        importer.write(
          hcl((_, type) => `import {\nto = gitea_${type}.a\nidentity = ${identity(type)}\n}`),
          "import.tf"
        )
      expect(await clean(importer.apply())).toEqual(each(() => "import"))
      expect(sent().filter((line) => !line.startsWith("GET "))).toEqual([])

      expect(await clean(workspace.destroy())).toEqual(each(() => "delete"))
      for (const [type, life] of Object.entries(lives)) expect(await held(gitea, life, idOf(type)), type).toBeNull()
    })

    test("a repository and its organisation, renamed by us or by hand, keep all that is in them, and the labels on their issues", async () => {
      await using workspace = await open(cli)
      workspace.write(furnished("shop", "till"))
      await clean(workspace.apply())
      const id = Number(workspace.state()["gitea_label.a"]?.attributes.id)
      await gitea.api("POST", "/repos/shop/till/issues", { title: "Stuck", labels: [id] })
      const settles = async (path: string) => {
        expect(Object.values(await clean(workspace.apply())).filter((action) => action !== "update")).toEqual([])
        expect(await gitea.api("GET", `/repos/${path}/issues/1`)).toMatchObject({
          repository: { full_name: path },
          labels: [{ id }]
        })
        expect(workspace.state()["gitea_repository.a"]?.attributes.clone_url).toBe(`${gitea.url}/${path}.git`)
        expect(await clean(workspace.plan())).toEqual({})
      }

      workspace.write(furnished("shop", "counter"))
      await settles("shop/counter")
      await gitea.api("PATCH", "/repos/shop/counter", { name: "desk" })
      await settles("shop/counter")
      workspace.write(furnished("store", "counter"))
      await settles("store/counter")
      await gitea.api("POST", "/orgs/store/rename", { new_name: "market" })
      workspace.write(furnished("market", "counter"))
      await settles("market/counter")
      workspace.write(furnished("market", "Counter"))
      await settles("market/Counter")
      await clean(workspace.destroy())
    })
  })

  eachCli("settings from another resource", (cli) => {
    test("work in one apply, and the variables do not stand in for them", async () => {
      const { url, sent } = await front()
      await using workspace = await open(cli, { GITEA_URL: url, GITEA_TOKEN: "another-token" })
      workspace.write(`${furnished("later", "site")}
        resource "terraform_data" "server" { input = { url = "${gitea.url}", token = "${gitea.token}" } }
        provider "gitea" {
          url   = terraform_data.server.output.url
          token = terraform_data.server.output.token
        }`)
      await clean(workspace.apply())
      expect(await gitea.api("GET", "/repos/later/site/labels")).toMatchObject([{ name: "bug" }])
      await clean(workspace.destroy())
      expect([await gitea.api("GET", "/orgs/later"), sent()]).toEqual([null, []])
    })
  })

  needs(["terraform-1.15"], "lists", (cli) => {
    test("70 teams are all found, and a query with a limit of 1 fetches one page", async () => {
      const names = Array.from({ length: 69 }, (_, at) => `team-${at}`)
      await gitea.api("POST", "/orgs", { username: "large" })
      for (const name of names)
        await gitea.api("POST", "/orgs/large/teams", { name, units_map: { "repo.code": "read" } })
      const { url, sent } = await front()
      await using workspace = await open(cli, { GITEA_URL: url })
      workspace.write(`provider "gitea" {}
        data "gitea_teams" "a" { org = "large" }
        data "gitea_user" "a" { username = "boss" }`)
      await clean(workspace.apply())
      const { "data.gitea_teams.a": listed, "data.gitea_user.a": user } = workspace.state()
      const teams = listed?.attributes.teams as Array<{ name: string }>
      expect(teams.map(({ name }) => name).sort()).toEqual(["Owners", ...names].sort())
      expect(user?.attributes).toMatchObject({ email: "boss@example.com" })

      const query = async (limit: number, ...flags: Array<string>) => {
        workspace.write(
          `list "gitea_team" "all" {\nprovider = gitea\nlimit = ${limit}\nconfig { org = "large" }\n}`,
          "main.tfquery.hcl"
        )
        sent()
        const { code, output } = await workspace.run(["query", "-no-color", ...flags])
        expect(code, output).toBe(0)
        return output.match(/^list\.gitea_team\.all /gm)?.length
      }
      expect([await query(1), sent()]).toEqual([1, [expect.stringMatching(/^GET \/orgs\/large\/teams/)]])
      expect(await query(100, "-generate-config-out=generated.tf")).toBe(70)
      expect(Object.values(await clean(workspace.plan()))).toEqual(Array(70).fill("import"))
    })
  })
})
