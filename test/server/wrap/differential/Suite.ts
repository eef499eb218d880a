/** Each case runs bare and wrapped, and the wrapper must do the same or stop for a reason that the promises give. */
import { beforeAll, describe, expect, test } from "vitest"
import { packaged } from "../../../support/Build.ts"
import * as Namespace from "../../../support/Namespace.ts"
import { inMirror, needs, pathOf } from "../../../support/Programs.ts"
import { deal } from "./Deal.ts"
import * as Judge from "./Judge.ts"
import * as Play from "./Play.ts"
import * as Services from "./Services.ts"

const services = {
  postgresql: () => Services.postgresql(pathOf("postgresql")),
  vault: () => Services.vault(pathOf("vault")),
  kubernetes: () => Services.kubernetes(pathOf("kubernetes"), pathOf("etcd"))
}

/**
 * For each provider, the seeds of its batches. Those that are odd run under OpenTofu. To judge another build of a wrapper,
 * name its executable in a variable such as `WRAPPER_VAULT`.
 */
export const suite = (size: number, seeds: Readonly<Record<keyof typeof services, ReadonlyArray<number>>>): void =>
  describe.each(Object.keys(services) as Array<keyof typeof services>)("%s", (name) =>
    needs(["terraform-1.15", "tofu-1.11", `provider-${name}`, name], "wrapped and bare", (terraform, tofu, mirror) =>
      Namespace.allowed("agree", () => {
        const child = inMirror(mirror)
        let service: Services.Service
        let wrapper: string
        const stored: Array<string> = []
        beforeAll(async () => {
          wrapper =
            process.env[`WRAPPER_${name.toUpperCase()}`] ??
            (await packaged(`config-schemas/wrappers/${name}.ts`, child))
          service = await services[name]()
          return () => Promise.all(service.stores.map((store) => store.stop()))
        })

        test("but a second server is sent nothing, until one accepted apply gives it the objects", async () => {
          const stage = { service, cli: terraform, executable: wrapper }
          stored[0] ??= await Play.template(stage, "template0")
          const result = await Play.onAnEmptyServer(stage, stored[0], "replaced")
          expect(result).toEqual({ refused: 1, sent: 0, accepted: 0, holds: [Play.holds.stored] })
        })

        test.each(seeds[name])(`in the ${size} cases of seed %i`, async (seed) => {
          const [batch, odd] = [deal(seed, size), seed % 2]
          const stage = { service, cli: odd ? tofu : terraform, executable: wrapper }
          stored[odd] ??= await Play.template(stage, `template${odd}`)
          const bare = await Play.play({ ...stage, executable: child }, batch, stored[odd], "b", false)
          const wrapped = await Play.play(stage, batch, stored[odd], "w", true)
          expect(Judge.faults(batch, bare, wrapped)).toEqual([])
        })
      })
    )
  )
