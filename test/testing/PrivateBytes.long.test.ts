/** Each reply is stamped with its call's name, so that a later call shows whose private bytes it was given. */
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import type { ResourceCalls } from "../../src/kinds/resource/ResourceCalls.ts"
import { launch } from "../../src/provider/Launch.ts"
import * as InProcess from "../../src/testing/InProcess.ts"
import * as ThroughCli from "../../src/testing/ThroughCli.ts"
import { eachEngine } from "../support/Engines.ts"
import { a, make } from "./ScenarioCases.ts"

type Call = (request: { readonly private: Uint8Array }) => Effect.Effect<object>

eachEngine("private bytes", (cli) => {
  test("reach the calls that the CLIs give them to", async () => {
    let failing = false
    const { provider } = make({
      create: (_: object, { checkpoint }: { checkpoint: (result: object) => void }) => {
        checkpoint({ id: "1" })
        return failing ? Promise.reject(new Error("Cut off")) : { id: "1" }
      },
      read: (state: object) => state
    })
    let heard: Array<string> = []
    const stamping = (phase: string) =>
      Effect.map(launch(provider), (session) => {
        const calls = session.resources.get("demo_thing") as ResourceCalls
        let count = 0
        const stamped = (["read", "plan", "apply"] as const).map((name) => {
          const call: Call = (request) => {
            const stamp = `${phase}.${name}${++count}`
            heard.push(`${stamp}<${Buffer.from(request.private).toString()}`)
            const reply = (calls[name] as Call)({ ...request, private: new Uint8Array() })
            return Effect.map(reply, (answer) => ({ ...answer, private: Buffer.from(stamp) }))
          }
          return [name, call]
        })
        const copy = Object.create(calls, Object.getOwnPropertyDescriptors(Object.fromEntries(stamped)))
        return { ...session, resources: new Map([["demo_thing", copy]]) }
      })
    await using engine = cli ? await ThroughCli.open(cli) : InProcess.open()
    const step = async (body: object | null, how: object = {}) => {
      heard = []
      const config = { resources: body ? { [a]: { ...body } } : {} }
      const run = { provider, config, destroy: false, refresh: true, replace: [], launch: stamping("p"), ...how }
      await (await engine.plan(run)).apply(stamping("a"))
      return heard.join(" ")
    }
    const create = "a.plan2< a.apply3<a.plan2"
    const replacement = `p.plan2<p.read1 p.plan3<p.plan2 a.apply1<p.plan3 ${create}`
    expect(await step({ name: "a" })).toBe("p.plan1< a.plan1< a.apply2<a.plan1")
    expect(await step({ name: "a", note: "1" })).toBe(
      "p.read1<a.apply2 p.plan2<p.read1 a.plan1<p.read1 a.apply2<a.plan1"
    )
    expect(await step({ name: "a", note: "2" }, { refresh: false })).toBe(
      "p.plan1<a.apply2 a.plan1<a.apply2 a.apply2<a.plan1"
    )
    expect(await step({ name: "a", note: "2" })).toBe("p.read1<a.apply2 p.plan2<p.read1")
    expect(await step({ name: "b" })).toBe(`p.read1<p.read1 ${replacement}`)
    failing = true
    expect(await step({ name: "b" }, { replace: [a] })).toBe(`p.read1<a.apply3 ${replacement}`)
    failing = false
    expect(engine.state().get(a)?.tainted).toBe(true)
    expect(await step({ name: "b" })).toBe(`p.read1<a.apply3 p.plan2< a.apply1<p.plan2 ${create}`)
    expect(await step(null)).toBe("p.read1<a.apply3 p.plan2<p.read1 a.apply1<p.plan2")
  })
})
