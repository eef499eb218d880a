import { expect, test } from "vitest"
import * as Emulator from "../../../support/graph/Emulator.ts"
import * as Released from "../../../support/graph/Released.ts"
import { everything, needs } from "../../../support/Programs.ts"

const configuration = `
resource "azuread_application" "one" {
  display_name = "An application"
}
resource "azuread_group" "one" {
  display_name     = "A group"
  security_enabled = true
}
`

needs(["terraform-1.15", "provider-azuread"], "the released azuread provider", (cli, mirror) => {
  // The released provider spends 40 s in waits of its own.
  test.runIf(everything)("creates, refreshes and destroys an application and a group on the emulator", async () => {
    await using emulator = await Emulator.start({ https: true })
    await using released = await Released.start(cli, mirror, emulator)
    const { workspace } = released
    workspace.write(configuration)

    expect(await workspace.apply()).toMatchObject({ diagnostics: [], code: 0 })
    const state = workspace.state()
    expect(emulator.objects("applications")).toMatchObject([
      { id: state["azuread_application.one"]?.attributes.object_id, displayName: "An application" }
    ])
    expect(emulator.objects("groups")).toMatchObject([
      { id: state["azuread_group.one"]?.attributes.object_id, displayName: "A group", securityEnabled: true }
    ])
    expect(emulator.lines()).toEqual(expect.arrayContaining(["POST v1.0 /applications", "POST beta /groups"]))

    const refreshed = await workspace.plan()
    expect([refreshed.code, refreshed.diagnostics, refreshed.changes]).toEqual([0, [], {}])
    expect(emulator.lines()).toEqual(expect.arrayContaining(["GET v1.0 /applications/{id}", "GET beta /groups/{id}"]))

    expect(await workspace.destroy()).toMatchObject({ diagnostics: [], code: 0 })
    expect([workspace.state(), emulator.objects("applications"), emulator.objects("groups")]).toEqual([{}, [], []])
    expect(released.strays).toEqual([])
  })

  test("is stopped, and recorded, when it asks for a host that is not loopback", async () => {
    await using emulator = await Emulator.start({ https: true })
    await using released = await Released.start(cli, mirror, emulator)
    released.workspace.write(configuration)
    // Go does not count this address as loopback, yet it could lead only to the emulator.
    const target = `0.0.0.0:${new URL(emulator.url).port}`
    const running = released.workspace.start(["plan"], { env: { ARM_METADATA_HOSTNAME: target } })
    await expect.poll(() => released.strays[0]?.target, { timeout: 60_000 }).toBe(target)
    running.interrupt()
    await running.done
    expect(emulator.connections()).toBe(0)
  })
})
