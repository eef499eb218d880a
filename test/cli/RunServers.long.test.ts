import * as Fs from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, test } from "vitest"
import { scratch } from "../support/Build.ts"
import * as Kubernetes from "../support/Kubernetes.ts"
import * as Namespace from "../support/Namespace.ts"
import * as Postgres from "../support/Postgres.ts"
import { eachCli, needs, oneCli } from "../support/Programs.ts"
import * as VaultServer from "../support/VaultServer.ts"
import * as Module from "./run/Module.ts"
import { passes } from "./run/Module.ts"

const quote = JSON.stringify

const kubeconfig = (cluster: object, token: string) =>
  quote({
    "current-context": "a",
    contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
    clusters: [{ name: "a", cluster }],
    users: [{ name: "a", user: { token } }]
  })

/** Each file's size and time of change, and where each link leads. */
const snapshot = (folder: string) =>
  Fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => {
    const { size, ctimeMs } = Fs.lstatSync(join(folder, file))
    return [file, size, ctimeMs, Fs.realpathSync(join(folder, file))]
  })

const programs = [
  "postgresql",
  "vault",
  "kubernetes",
  "etcd",
  "provider-postgresql",
  "provider-vault",
  "provider-helm"
] as const

needs(
  [...programs, "provider-random", "provider-kubernetes"],
  "plansafe run",
  (postgres, vaultProgram, apiServer, etcd) =>
    Namespace.allowed("on real servers", () => {
      let database: Postgres.Postgres
      let vault: VaultServer.VaultServer
      let cluster: Kubernetes.Kubernetes
      beforeAll(async () => {
        ;[database, vault, cluster] = await Promise.all([
          Postgres.start(postgres),
          VaultServer.start(vaultProgram),
          Kubernetes.start(apiServer, etcd)
        ])
        return () => Promise.all([database.stop(), vault.stop(), cluster.stop()])
      })

      eachCli("with a warm plugin cache", (cli) =>
        test("gives postgresql, vault and helm files, waivers, unknown-safety and the guard, and leaves no trace", async () => {
          const name = `n${crypto.randomUUID().slice(0, 8)}`
          const { host, token, cluster_ca_certificate } = cluster.settings
          const leadingTo = (server: string) =>
            kubeconfig({ server, "certificate-authority-data": btoa(cluster_ca_certificate) }, token)
          const main = `
          resource "terraform_data" "servers" {
            input = { port = ${database.port}, vault = "${vault.url}", config = "kubeconfig" }
          }
          resource "random_pet" "a" {}
          provider "postgresql" {
            alias = "main"
            port  = terraform_data.servers.output.port
          }
          provider "vault" { address = terraform_data.servers.output.vault }
          provider "helm" {
            kubernetes = { config_path = terraform_data.servers.output.config }
          }
          module "app" {
            source    = "./app"
            providers = { postgresql = postgresql.main, vault = vault }
          }
          resource "helm_release" "a" {
            name  = "${name}"
            chart = "./chart"
          }`
          const module = await Module.make(
            cli,
            {
              "cyrilgdn/postgresql": "provider-postgresql",
              "hashicorp/vault": "provider-vault",
              "hashicorp/helm": "provider-helm",
              "hashicorp/random": "provider-random"
            },
            {
              "main.tf": main,
              "app/main.tf": `
              terraform {
                required_providers {
                  postgresql = { source = "cyrilgdn/postgresql" }
                  vault      = { source = "hashicorp/vault" }
                }
              }
              resource "postgresql_database" "a" { name = "${name}" }
              resource "vault_policy" "a" {
                name   = "${name}"
                policy = "# none"
              }`,
              "chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
              "chart/templates/a.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`,
              kubeconfig: leadingTo(host),
              ".env": `VAULT_TOKEN=${vault.token}\nHELM_DRIVER=configmap\n`,
              ".postgresqlrc.yaml": `host: 127.0.0.1\nsslmode: disable\npassword: ${database.password}\n`
            },
            database.url,
            vault.url,
            cluster.settings.host
          )
          const cache = { TF_PLUGIN_CACHE_DIR: scratch() }
          const run = (line: string, env?: Module.Env) => module.run(line, { ...cache, ...env })
          await Promise.all([5432, 8200, 8080, 9000, 9001, 9002].map(module.inside.decoy))
          await passes(module.bare("init", cache))
          const installed = () => [
            module.read(".terraform.lock.hcl"),
            snapshot(cache.TF_PLUGIN_CACHE_DIR),
            snapshot(join(module.directory, ".terraform/providers"))
          ]
          const before = installed()
          expect(Fs.readdirSync(cache.TF_PLUGIN_CACHE_DIR)).toHaveLength(1)

          const { stderr } = await passes(run("apply -auto-approve"))
          expect(stderr).toBe(
            "plansafe: wrapped: cyrilgdn/postgresql, hashicorp/helm, hashicorp/vault; bare: hashicorp/random\n"
          )
          expect(await database.sql("select datname from pg_database")).toContain(name)
          expect(await vault.api("GET", `/sys/policy/${name}`)).toMatchObject({ rules: "# none" })
          for (const map of [name, `sh.helm.release.v1.${name}.v1`])
            expect(await cluster.configMap(`default/${map}`)).toMatchObject({ kind: "ConfigMap" })

          const { objects } = JSON.parse((await passes(module.plansafe(["guarded", "--json"]))).stdout)
          expect(
            Object.fromEntries(objects.map((one: { address: string; target: unknown }) => [one.address, one.target]))
          ).toEqual({
            "helm_release.a": { kubernetes_server: cluster.settings.host },
            "module.app.postgresql_database.a": { host: "127.0.0.1", port: String(database.port) },
            "module.app.vault_policy.a": { address: vault.url },
            "random_pet.a": null,
            "terraform_data.servers": null
          })

          // The bare providers refuse each of these three values.
          module.write(
            "stale.tf",
            `resource "postgresql_role" "b" {
            provider         = postgresql.main
            name             = "b"
            connection_limit = -2
          }
          resource "vault_pki_secret_backend_role" "b" {
            backend  = "b"
            name     = "b"
            key_type = "later"
          }
          resource "helm_release" "b" {
            name  = "${"b".repeat(54)}"
            chart = "./chart"
          }`
          )
          const waivers = {
            POSTGRESQL_IGNORE_VALIDATION: "postgresql_role.connection_limit",
            VAULT_IGNORE_VALIDATION: "vault_pki_secret_backend_role.key_type",
            HELM_IGNORE_VALIDATION: "helm_release.name"
          }
          const waived = await passes(run("validate -json", waivers))
          for (const waiver of Object.values(waivers)) expect(waived.stdout).toContain(waiver)
          Fs.rmSync(join(module.directory, "stale.tf"))

          const unknown = await passes(run("plan -replace=terraform_data.servers"))
          expect(unknown.said).toContain("Plan: 1 to add, 0 to change, 1 to destroy.")

          module.write("other", leadingTo("https://127.0.0.1:9002"))
          module.write(
            "main.tf",
            main
              .replace("terraform_data.servers.output.port", "9000")
              .replace("terraform_data.servers.output.vault", quote("http://127.0.0.1:9001"))
              .replace("terraform_data.servers.output.config", quote("other"))
          )
          const refused = await run("destroy -auto-approve")
          expect(refused.code).toBe(1)
          for (const prefix of ["POSTGRESQL", "VAULT", "HELM"])
            expect(refused.said).toContain(`${prefix}_ACCEPT_EMPTY_TARGET`)
          expect(module.inside.contacts()).toEqual([])
          module.write("main.tf", main)

          expect(installed()).toEqual(before)
          const files = {
            PGHOST: "127.0.0.1",
            PGSSLMODE: "disable",
            PGPASSWORD: database.password,
            VAULT_TOKEN: vault.token,
            HELM_DRIVER: "configmap"
          }
          await passes(module.bare("plan -detailed-exitcode", { ...cache, ...files }))
          expect((await passes(module.bare("show", cache))).stdout).toContain('resource "helm_release" "a"')
        })
      )

      oneCli("as bare", (cli) => {
        test("vault sees drift with timestamp() in token_name, and its token helper gets VAULT_ADDR", async () => {
          const module = await Module.make(
            cli,
            { "hashicorp/vault": "provider-vault" },
            {
              "main.tf": `
              provider "vault" { token_name = "run-\${timestamp()}" }
              resource "vault_policy" "a" {
                name   = "drift"
                policy = "# none"
              }
              data "vault_generic_secret" "a" { path = "sys/mounts" }`
            },
            vault.url
          )
          const helper = join(module.home, "helper")
          Fs.writeFileSync(helper, `#!/bin/sh\n[ "$VAULT_ADDR" = ${vault.url} ] && printf ${vault.token}\n`, {
            mode: 0o755
          })
          Fs.writeFileSync(join(module.home, ".vault"), `token_helper = "${helper}"`)
          const env = { VAULT_ADDR: vault.url }
          await passes(module.bare("init"))
          await passes(module.run("apply -auto-approve", env))
          await vault.api("PUT", "/sys/policy/drift", { policy: "# edited" })
          const planned = await module.run("plan -detailed-exitcode", env)
          expect([planned.code, planned.said]).toEqual([2, expect.stringContaining('"# edited" -> "# none"')])
        })

        test("kubernetes keeps a kubeconfig's tls-server-name", async () => {
          const { host, token, cluster_ca_certificate } = cluster.settings
          // The certificate does not have this name.
          const server = host.replace("127.0.0.1", "localhost")
          const named = {
            server,
            "tls-server-name": "kubernetes.default",
            "certificate-authority-data": btoa(cluster_ca_certificate)
          }
          const main =
            'data "kubernetes_all_namespaces" "a" {}\noutput "all" { value = data.kubernetes_all_namespaces.a.namespaces }'
          const module = await Module.make(
            cli,
            { "hashicorp/kubernetes": "provider-kubernetes" },
            {
              "main.tf": main,
              named: kubeconfig(named, token),
              unnamed: kubeconfig({ ...named, "tls-server-name": "" }, token)
            },
            host
          )
          await passes(module.bare("init"))
          expect((await passes(module.run("plan", { KUBE_CONFIG_PATH: "named" }))).stdout).toContain("kube-system")
          expect((await module.run("plan", { KUBE_CONFIG_PATH: "unnamed" })).said).toContain("not localhost")
        })

        test("with no server named, postgresql and helm dial nothing", async () => {
          const module = await Module.make(
            cli,
            { "cyrilgdn/postgresql": "provider-postgresql", "hashicorp/helm": "provider-helm" },
            {
              "main.tf": 'resource "postgresql_database" "a" { name = "a" }',
              "chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\n"
            }
          )
          await Promise.all([5432, 8080].map(module.inside.decoy))
          await passes(module.bare("init"))
          expect((await module.run("apply -auto-approve")).said).toMatch(/Missing host.*PGHOST/)
          module.write("main.tf", 'resource "helm_release" "a" {\nname = "a"\nchart = "./chart"\n}')
          expect((await module.run("apply -auto-approve")).said).toContain("no configuration has been provided")
          expect(module.inside.contacts()).toEqual([])
          module.write("main.tf", 'resource "postgresql_database" "a" { name = "a" }')
          await module.bare("apply -auto-approve")
          expect(module.inside.contacts()).toContainEqual(expect.objectContaining({ port: 5432 }))
        })
      })
    })
)
