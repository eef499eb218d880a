/** A released provider on protocol 5, made with the framework. It has no service, so it dials nothing. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, onTestFinished, test } from "vitest"
import { Workspace } from "../../../src/testing/Workspace.ts"
import { built } from "../../support/Build.ts"
import { inMirror, needs, oneCli } from "../../support/Programs.ts"
import { said } from "../../support/vault/Vault.ts"
import { launch } from "../plugin/Launched.ts"

needs(["provider-random"], "hashicorp/random behind a wrapper", (mirror) => {
  test.each([
    [{}, false],
    [{ TF_LOG: "off" }, false],
    [{ TF_LOG: "trace" }, true],
    [{ TF_LOG_PROVIDER: "trace" }, true]
  ])("the child's SDK traces its calls only if the operator asked for a log: %j", async (env, traces) => {
    const wrapper = await built("test/server/wrap/random/provider.ts", inMirror(mirror))
    const { call, send, exited, stderr } = await launch(wrapper, env)
    await call("GetProviderSchema")
    await send("/plugin.GRPCController/Shutdown")
    await exited
    expect(stderr().includes('"@module":"sdk.')).toBe(traces)
  })

  oneCli("under", (cli) => {
    const open = async (executable?: string) => {
      const random = executable ?? (await built("test/server/wrap/random/provider.ts", inMirror(mirror)))
      const workspace = await Workspace.make({ cli, providers: { random }, env: { RANDOM_REALM: "north" } })
      onTestFinished(async () => await workspace[Symbol.asyncDispose]())
      return workspace
    }
    const stateOf = ({ directory }: Workspace) => readFileSync(join(directory, "terraform.tfstate"), "utf8")
    const schemaOf = async (workspace: Workspace) => {
      const { output } = await workspace.run(["providers", "schema", "-json"])
      return Object.values(JSON.parse(output.match(/^\{.*$/m)?.[0] ?? output).provider_schemas)[0] as Record<
        string,
        Record<string, unknown>
      >
    }

    test("serves the child's schema and ours, and state goes from bare to wrapped and back", async () => {
      const [bare, wrapped] = [await open(inMirror(mirror)), await open()]
      const main = (length: number) => `resource "random_pet" "a" { length = ${length} }\n`
      bare.write(main(2))
      await bare.apply()
      wrapped.write(stateOf(bare), "terraform.tfstate")
      wrapped.write(main(2))
      expect(await wrapped.plan()).toMatchObject({ code: 0, diagnostics: [], changes: {} })
      const [{ resource_schemas: { random_coin, ...resource_schemas } = {}, functions, ...rest }, theirs] = [
        await schemaOf(wrapped),
        await schemaOf(bare)
      ]
      expect({ ...rest, resource_schemas }).toEqual(theirs)
      expect([random_coin, functions]).toMatchObject([{ block: { attributes: { side: {} } } }, { four: {} }])

      wrapped.write(
        `${main(3)}ephemeral "random_password" "p" { length = 8 }\noutput "four" { value = provider::random::four() }`
      )
      expect(await wrapped.apply()).toMatchObject({
        code: 0,
        changes: { "random_pet.a": "replace" },
        outputs: { four: 4 }
      })
      bare.write(stateOf(wrapped), "terraform.tfstate")
      bare.write(main(3))
      expect((await bare.plan()).changes).toEqual({})
      expect((await bare.run(["show", "-json"])).code).toBe(0)
    })

    test("guards the target, until the operator accepts another", async () => {
      const workspace = await open()
      workspace.write('resource "random_pet" "a" {}\nresource "random_coin" "b" {}')
      expect((await workspace.apply()).code).toBe(0)
      const env = { RANDOM_REALM: "south" }
      const refusal =
        /^error: realm changed: .*realm was "north" and is now "south", from the environment variable RANDOM_REALM/s
      expect(said(await workspace.plan({ env }))).toMatch(refusal)
      expect(said(await workspace.destroy({ env, args: ["-refresh=false", "-target=random_pet.a"] }))).toMatch(
        /realm changed/
      )
      expect((await workspace.apply({ env: { ...env, RANDOM_ACCEPT_TARGET_CHANGE: "south" } })).code).toBe(0)
      expect((await workspace.destroy({ env })).code).toBe(0)
    })

    test("a saved create is refused on another target, unless both runs give it one name", async () => {
      const workspace = await open()
      workspace.write('resource "random_pet" "a" {}\nresource "random_pet" "b" { prefix = timestamp() }')
      await workspace.plan({ args: ["-out=saved"] })
      const refused = await workspace.apply({ env: { RANDOM_REALM: "south" }, args: ["saved"] })
      expect(refused.diagnostics.map(({ summary }) => summary)).toEqual(
        Array(2).fill("This random_pet was planned for another target")
      )
      expect(workspace.state()).toEqual({})
      const through = (port: number) => ({ RANDOM_REALM: `localhost:${port}`, RANDOM_TARGET_NAME: "north" })
      await workspace.plan({ env: through(1), args: ["-out=saved"] })
      expect(await workspace.apply({ env: through(2), args: ["saved"] })).toMatchObject({ code: 0, diagnostics: [] })
    })

    test("gates a type and a path, and a saved replacement whose gate has closed deletes nothing", async () => {
      const workspace = await open()
      const pet = (separator: string) => `resource "random_pet" "a" { separator = "${separator}" }\n`
      workspace.write(`${pet("+")}resource "random_uuid" "b" {}\nephemeral "random_bytes" "c" { length = 1 }`)
      const summaries = (await workspace.plan()).diagnostics.map(({ summary }) => summary).sort()
      expect(summaries).toEqual(
        ["random_bytes", "random_uuid", "separator"].map((name) => `${name} needs beta features`)
      )
      const env = { RANDOM_USE_BETA: "true" }
      workspace.write(pet("+"))
      await workspace.apply({ env })
      const before = workspace.state()
      workspace.write(pet("="))
      await workspace.plan({ env, args: ["-out=saved"] })
      expect(said(await workspace.apply({ args: ["saved"] }))).toContain("The old object was not deleted")
      expect(workspace.state()["random_pet.a"]?.attributes).toEqual(before["random_pet.a"]?.attributes)
    })

    test("offers a waiver, which hides no other error, and reports the crash that the check had prevented", async () => {
      const workspace = await open()
      workspace.write(
        'resource "random_string" "a" { length = 0 }\nresource "random_password" "b" {\n length = 1\n min_upper = 5\n}'
      )
      const refused = said(await workspace.validate())
      expect(refused).toContain("RANDOM_IGNORE_VALIDATION=random_string.length")
      workspace.write("ignore_validation: [random_string.length]", ".randomrc.yaml")
      const { diagnostics } = await workspace.validate()
      expect(diagnostics.map(({ severity, address }) => `${severity} ${address}`).sort()).toEqual([
        "error random_password.b",
        "warning random_string.a"
      ])
      expect(said({ diagnostics })).toMatch(/waiver comes from .*\.randomrc\.yaml.*may rely on that check/s)

      const misspelt = await workspace.plan({
        env: { RANDOM_IGNORE_VALIDATION: "random_string.length,random_password.length,random_pet.lenght" }
      })
      expect(said(misspelt)).toContain(
        "random_pet has no lenght. A path is dotted, without indexes. Did you mean length?"
      )
      const crashed = await workspace.apply({
        env: { RANDOM_IGNORE_VALIDATION: "random_string.length,random_password.length" }
      })
      expect(said(crashed)).toMatch(
        /error: The wrapped provider random has stopped: .*exited with code 2.*panic: runtime error/s
      )
    })
  })
})
