/** What a Linux zip holds applies where there is no glibc: over TLS, by a name from DNS, with a token from a command. */
import { execFileSync } from "node:child_process"
import {
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync
} from "node:fs"
import { dirname, join } from "node:path"
import { Agent, fetch } from "undici"
import { beforeAll, describe, expect, inject, test } from "vitest"
import * as Header from "../../src/cli/package/Header.ts"
import * as Layout from "../../src/cli/package/Layout.ts"
import { Workspace } from "../../src/testing/Workspace.ts"
import { packaged, scratch } from "../support/Build.ts"
import * as Emulator from "../support/graph/Emulator.ts"
import * as StandIns from "../support/graph/StandIns.ts"
import * as Namespace from "../support/Namespace.ts"
import { inMirror, needs } from "../support/Programs.ts"
import { skipOutsideCi } from "../support/Skip.ts"
import * as BareRoot from "./BareRoot.ts"

const source = "registry.test/local/azuread"

/** A mirror with the programs of this machine's zip, from a compile that other tests may share. */
const mirrorOf = async (compiled: string): Promise<string> => {
  // A library path is split at a colon, which a registry's port puts in the folder's name.
  const mirror = join(scratch(), "a mirror:8443")
  const folder = join(mirror, source, "1.0.0", Header.host)
  mkdirSync(folder, { recursive: true })
  const { executable, beside } = await Layout.of(Header.host, readFileSync(compiled))
  for (const [name, content] of Object.entries({ "terraform-provider-azuread_v1.0.0": executable, ...beside }))
    writeFileSync(join(folder, name), content, { mode: 0o755 })
  for (const name of readdirSync(dirname(compiled)).filter((one) => one.startsWith("wrapped-")))
    linkSync(join(dirname(compiled), name), join(folder, name))
  return mirror
}

/** For a script: leaves its variables in a file of the home folder, if that is a workspace's. */
const record = (file: string): string => `[ ! -d "$HOME/../module" ] || env >"$HOME/${file}"`

/** A folder with an `az` that is logged in. One reply has the fields of each command that either provider runs. */
const withAz = async (graph: Emulator.Emulator, ca: string): Promise<string> => {
  const { clientId: client_id, clientSecret: client_secret, tenantId } = Emulator
  const form = { grant_type: "client_credentials", client_id, client_secret, scope: `${graph.url}/.default` }
  const request = { method: "POST", body: new URLSearchParams(form), dispatcher: new Agent({ connect: { ca } }) }
  const signedIn = await fetch(`${graph.url}/${tenantId}/oauth2/v2.0/token`, request)
  const token = JSON.parse(StandIns.printed(JSON.parse(await signedIn.text()).access_token))
  const reply = JSON.stringify({ ...token, "azure-cli": "2.70.0", id: client_id, tenantId, user: { type: "user" } })
  const folder = scratch()
  const script = `#!/bin/sh\n${record("az.env")}\nif [ "$2" = list ]; then echo '[]'; else echo '${reply}'; fi\n`
  writeFileSync(join(folder, "az"), script, { mode: 0o755 })
  return folder
}

needs(["terraform-1.15", "tofu-1.11", "provider-azuread"], "a Linux release", (terraform, tofu, released) => {
  if (![BareRoot.busybox, BareRoot.musl].every(existsSync))
    return skipOutsideCi("a root without glibc", "needs the Debian packages busybox-static and musl")

  const child = () => BareRoot.selfContained(inMirror(released), record("child.env"))
  const providers = [
    ["the azuread example", () => packaged("examples/azuread/provider.ts"), ["az.env"]],
    ["a wrapper", () => packaged("test/cli/WrappedAzureAd.ts", child()), ["az.env", "child.env"]]
  ] as const

  Namespace.allowed("without glibc", () =>
    describe.each(providers)("%s", (_, compile, children) => {
      let mirror: string
      beforeAll(async () => {
        mirror = await mirrorOf(await compile())
      }, 600_000)

      // The Go provider waits 20 seconds for a new group to settle.
      test.concurrent.each([
        ["Terraform, with only BusyBox and no /proc", terraform, false],
        ["OpenTofu, with BusyBox and musl", tofu, true]
      ])("applies under %s", async (_, cli, likeAlpine) => {
        await using graph = await Emulator.start({ https: true })
        await using namespace = await Namespace.make(graph.url)
        const certificates = readFileSync(graph.env.SSL_CERT_FILE ?? "", "utf8")
        await using root = await BareRoot.make(namespace, { certificates, shared: [inject("folder")], likeAlpine })
        const byName = new URL(graph.url.replace("127.0.0.1", BareRoot.host))
        const env = {
          PATH: `${await withAz(graph, certificates)}:/bin:/usr/bin`,
          ARM_USE_CLI: "true",
          AAD_USE_BETA_FEATURES: "true",
          ...(children.length > 1 ? { ARM_METADATA_HOSTNAME: byName.host } : { AAD_GRAPH_ENDPOINT: byName.origin })
        }
        const inside = root.wrap(BareRoot.selfContained(cli))
        await using workspace = await Workspace.make({ cli: inside, providers: {}, env })
        const required = { terraform: { required_providers: { azuread: { source } } } }
        workspace.write(JSON.stringify(required), "required_providers.tf.json")
        workspace.write('resource "azuread_group" "a" {\n display_name = "a"\n security_enabled = true\n}')
        // The places of settings are judged by their real paths.
        workspace.write(`tenant_id: ${Emulator.tenantId}`, "settings/azuread.yaml")
        symlinkSync("settings/azuread.yaml", join(workspace.directory, ".azureadrc.yaml"))
        const init = await workspace.run(["init", "-no-color", `-plugin-dir=${mirror}`])
        expect(init.code, init.output).toBe(0)
        // As with a plugin cache.
        const installed = join(workspace.directory, ".terraform/providers", source, "1.0.0", Header.host)
        expect(lstatSync(installed).isSymbolicLink()).toBe(true)

        const applied = await workspace.apply()
        expect(applied.code, applied.output).toBe(0)
        const groups = graph.objects("groups")
        expect(groups).toMatchObject([{ displayName: "a" }])
        expect(JSON.stringify(workspace.state())).toContain(groups[0]?.id)
        for (const file of children)
          expect(readFileSync(join(workspace.directory, "../home", file), "utf8"), file).not.toMatch(/^LD_/m)

        const byHand = root.wrap(join(installed, "terraform-provider-azuread_v1.0.0"))
        const explained = execFileSync(byHand, ["explain"], {
          cwd: workspace.directory,
          env,
          encoding: "utf8",
          stdio: "pipe"
        })
        expect(explained).toMatch(/^tenant_id +1111.* \.azureadrc\.yaml:1/m)
      })
    })
  )
})
