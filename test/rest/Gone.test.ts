import { describe, expect, test } from "vitest"
import { type Beta, it, name, plain, start, turning } from "./Lab.ts"
import type { Answer } from "./Server.ts"

describe("gone", () => {
  test.each([
    ["in its format", { message: "No such thing." }, 1],
    ["empty", "", 3],
    ["like a gateway's", { message: "Not Found" }, 3]
  ])(
    "an object deleted in the console is planned anew at once, when the service's 404 is %s",
    async (_, body, most) => {
      const { harness, lines } = await turning(({ url }) => (url === "/v1/things" ? [200, []] : [404, body]))
      expect((await harness.plan({ resources: { [it]: { title: "a" } } })).changes).toEqual({ [it]: "create" })
      expect(lines()).toHaveLength(most)
    }
  )

  test.each(["", "no route", { message: "Not Found" }])(
    "a gateway's 404 %j makes no duplicate and no orphan",
    async (body) => {
      const { error, state } = await turning(() => [404, body])
      expect(await error({ title: "a" })).toContain("does not confirm")
      expect(await error(undefined, { refresh: false })).toContain("does not confirm")
      expect(state()?.attributes.id).toBe("o1")
    }
  )

  const listed = { requests: { read: { list: true } } }
  test.each<[string, object, Record<string, Answer>, boolean]>([
    ["/zones/{zone}/things/{name}", {}, { "/v1/zones": [200, []] }, true],
    ["/zones/{zone}/things/{name}", {}, { "/v1/zones/z": [404, { message: "No such zone." }] }, true],
    ["/zones/{zone}/things/{name}", listed, { "/v1/zones": [200, []] }, true],
    ["/things/{zone}/{name}", {}, { "/v1/things": [200, []] }, true],
    ["/zones/{zone}/dns/things/{name}", {}, { "/v1/zones": [200, []] }, true],
    ["/zones/{zone}/dns/things/{name}", {}, { "/v1/zones/z": [200, { name: "z" }] }, false],
    ["/zones/{zone}/things/{name}", listed, { "/v1/zones/z": [200, { name: "z" }] }, false],
    ["/things/{zone}/{name}", {}, { "/v1": [200, { healthy: true }] }, false]
  ])("a child at %s with %j, where only %j answers, is gone: %s", async (path, options, routes, isGone) => {
    const object = { zone: "z", name: "n" }
    let answer = (url: string): Answer => [200, url.endsWith("/n") ? object : [object]]
    const lab = await start(
      () => ({ zone: name, name }),
      { path, ...options },
      ({ url }) => answer(url)
    )
    await lab.adopt("z/n", object)
    answer = (url) => routes[url] ?? [404, { message: "Not Found" }]
    const { changes, diagnostics } = await lab.harness.plan({ resources: { [it]: object } })
    expect([changes[it], diagnostics.length]).toEqual(isGone ? ["create", 0] : [undefined, 1])
  })

  test("an object that its collection still lists is not offered for removal from the state", async () => {
    const { error } = await turning(({ url }) => (url === "/v1/things" ? [200, [{ id: "o1" }]] : [404]))
    const said = await error(undefined, { refresh: false })
    expect(said).toContain("still lists it")
    expect(said).not.toContain("state rm")
  })

  test("a destroy in a withdrawn preview fails", async () => {
    let withdrawn = false
    const { apply, error, state } = await start(
      plain,
      (beta: Beta) => ({ gate: beta }),
      () => (withdrawn ? [404, { message: "No such API." }] : undefined)
    )
    await apply({ title: "a" })
    withdrawn = true
    expect(await error(undefined, { refresh: false })).toContain("may have been withdrawn")
    expect(state()?.attributes.id).toBe("o1")
  })

  test.each<Answer>([
    [200, { ok: true }],
    [200, ""],
    [404, ""],
    [404, { message: "No such thing." }]
  ])("a delete that is answered with %i %j and leaves the object fails", async (...answer) => {
    const { error, state } = await turning(({ method }) => (method === "DELETE" ? answer : undefined))
    expect(await error()).toContain("still shows the object")
    expect(state()?.attributes.id).toBe("o1")
  })

  test.each<unknown>([
    "It has 3 members",
    { message: "It has 3 members" },
    { id: "o1", error: "It has 3 members" },
    { deleted: false, reason: "It has 3 members" },
    { response: { status: "error", message: "It has 3 members" } }
  ])("a delete that is answered with 200 %j fails at once, with those words", async (body) => {
    const { error, lines, state } = await turning(({ method }) => (method === "DELETE" ? [200, body] : undefined))
    expect(await error(undefined, { refresh: false })).toContain("It has 3 members")
    expect([state()?.attributes.id, lines()]).toEqual(["o1", ["DELETE /v1/things/o1", "GET /v1/things/o1"]])
  })

  test("a delete or a create by POST that is answered with a complaint fails with its words", async () => {
    const options = { requests: { delete: "POST /things/{id}/delete" } }
    const { error, harness } = await turning(
      ({ method }) => (method === "POST" ? [200, { message: "Over quota" }] : undefined),
      options
    )
    expect(await error()).toContain("Over quota")
    const { diagnostics } = await harness.apply({ resources: { [it]: { title: "a" }, "lab_thing.b": { title: "b" } } })
    expect(diagnostics[0]?.detail).toContain("Over quota")
  })

  test("a delete is not done because its redirect leads to a 204", async () => {
    const { error } = await turning(({ method, url }) =>
      method === "DELETE" ? [303, "", { location: "/ping" }] : url === "/ping" ? [204] : undefined
    )
    expect(await error()).toContain("still shows the object")
  })

  test("a delete that is answered with unknown words is done if the object has gone", async () => {
    const lab = await turning((request) =>
      request.method === "DELETE" && lab.store(request) ? [200, "Bye"] : undefined
    )
    await lab.apply()
  })

  test.each([{ id: "o1" }, { message: "Deletion scheduled" }])(
    "a delete that is answered with 200 %j waits for the object to go",
    async (body) => {
      let left = 4
      const lab = await turning(({ method }) => {
        if (method === "GET" && --left === 0) lab.objects.clear()
        return method === "DELETE" ? [200, body] : undefined
      })
      await lab.apply()
      expect(left).toBe(0)
    }
  )
})
