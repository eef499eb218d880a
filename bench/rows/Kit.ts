/** Types that the kit makes, under Terraform and against a service on loopback. The figures are the provider's own. */
import assert from "node:assert/strict"
import { rmSync } from "node:fs"
import { join } from "node:path"
import * as Cli from "../Cli.ts"
import { alternate, type Cost } from "../Measure.ts"
import { type Program, type Programs, silenced } from "../Programs.ts"
import { compare, type Line } from "../Report.ts"
import type { Row } from "../Row.ts"
import * as Sites from "../Sites.ts"
import { tenfold } from "../Tenfold.ts"

const entry = "bench/providers/Kit.ts"

export const kit = (programs: Programs): Program => programs.packaged("ours", entry)

const open = async (programs: Programs) => {
  const cli = await Cli.open(programs)
  return {
    ...cli,
    /** With a service of its own, which starts with `count` sites. */
    served: async (text: string, count: number, program = kit(programs), lag = 0) => {
      const sites = cli.use(await Sites.start(count))
      const env = () => ({ ...program.env(), KIT_ENDPOINT: sites.url, KIT_LAG: String(lag) })
      return { sites, ...(await cli.metered({ ...program, env }, "kit", text)) }
    }
  }
}

const resources = (count: number): string => `resource "kit_site" "one" {
  count = ${count}
  name  = "site-\${count.index}"
  size  = count.index
  tags  = ["web", "team-\${count.index % 10}"]
  rule {
    host = "host-\${count.index}.example.com"
    port = 443
  }
}`

/** Terraform's `range` stops at 1,024. */
const indexes = (count: number): string => JSON.stringify(Array.from({ length: count }, (_, index) => index))

const applyNew = <A>(module: Cli.Runs<A>, count: number): A => {
  rmSync(join(module.workspace.directory, "terraform.tfstate"), { force: true })
  return module.run(["apply", "-auto-approve"], `${count} added`)
}

/** No Go provider does the same work as one of the kit's types, so the comparison is of pets. */
const pets = async (cli: Cli.Cli, programs: Programs, count: number, rounds: number): Promise<Line> => {
  const ours = await cli.module(
    programs.packaged("our random_pet", "bench/providers/Pet.ts"),
    "random",
    Cli.pets(count)
  )
  const go = await cli.module(silenced(programs.random), "random", Cli.pets(count))
  const times = await alternate(Math.ceil(rounds / 2), [ours, go], (module) => applyNew(module, count))
  return compare(`Apply ${count}`, ours, go, times)
}

export const apply: Row = async (programs, rounds) => {
  await using cli = await open(programs)
  const scaled = await tenfold("objects created through the kit", 500, rounds, async (count) => {
    const module = await cli.served(resources(count), 0)
    const { stored } = module.sites
    return async () => {
      stored.clear()
      const cost = await applyNew(module, count)
      assert.equal(new Set(Array.from(stored.values(), ({ name }) => name)).size, count)
      return cost
    }
  })
  return [await pets(cli, programs, 200, rounds), ...scaled]
}

const importing = (address: string, ids: ReadonlyArray<string>): string =>
  ids.map((id, index) => `import {\n  to = ${address}[${index}]\n  id = "${id}"\n}\n`).join("")

const applications = async (cli: Cli.Cli, programs: Programs, count: number, rounds: number): Promise<Line> => {
  const first = await cli.module(programs.ours(), "azuread", Cli.applications(count))
  await first.run(["apply", "-auto-approve", "-parallelism=100"], `${count} added`)
  const ids = Array.from({ length: count }, (_, index) => {
    return `/applications/${first.workspace.state()[`azuread_application.one[${index}]`]?.attributes.object_id}`
  })
  const text = importing("azuread_application.one", ids) + Cli.applications(count)
  const [ours, released] = [await cli.module(programs.ours(), "azuread", text), await cli.released(text)]
  const times = await alternate(Math.ceil(rounds / 2), [ours, released], (module) =>
    module.run(["plan"], `${count} to import, 0 to add`)
  )
  return compare(`Import ${count} applications`, ours, released, times)
}

export const imports: Row = async (programs, rounds) => {
  await using cli = await open(programs)
  return [
    await applications(cli, programs, 100, rounds),
    ...(await tenfold("objects imported through the kit", 500, rounds, async (count) => {
      const ids = Array.from({ length: count }, (_, index) => `id-${index}`)
      const module = await cli.served(importing("kit_site.one", ids) + resources(count), count)
      return () => module.run(["plan"], `${count} to import, 0 to add, 0 to change`)
    }))
  ]
}

/** The three ways to read a collection. `found` is what the CLI prints once it has all of `count` sites. */
const readers = {
  "a list": {
    file: "main.tfquery.hcl",
    text: () => 'list "kit_site" "all" {\n  provider = kit\n  limit = 100000000\n  include_resource = true\n}',
    args: ["query"],
    found: (count: number) => `id=id-${count - 1} `
  },
  "a data source": {
    file: "main.tf",
    text: () => 'data "kit_sites" "all" {}\noutput "found" { value = length(data.kit_sites.all.sites) }',
    args: ["plan"],
    found: (count: number) => `found = ${count}\n`
  },
  "a lookup": {
    file: "main.tf",
    text: (count: number) =>
      `data "kit_site" "one" { name = "site-${count - 1}" }\noutput "found" { value = data.kit_site.one.id }`,
    args: ["plan"],
    found: (count: number) => `found = "id-${count - 1}"`
  }
}

export const lists: Row = async (programs, rounds) => {
  await using cli = await open(programs)
  const lines: Array<Line> = []
  for (const [name, { file, text, args, found }] of Object.entries(readers)) {
    const measured = await tenfold(`objects read by ${name}`, 10_000, rounds, async (count) => {
      const { run, workspace } = await cli.served("", count)
      workspace.write(text(count), file)
      return () => run(args, found(count))
    })
    lines.push(...measured)
  }
  return lines
}

/** A client with `lag` looks for each element that it wrote in what it reads back. */
export const lag: Row = async (programs, rounds) => {
  await using cli = await open(programs)
  const updater = async (size: number, seconds: number): Promise<() => Promise<Cost>> => {
    const text = `variable "turn" {}
resource "kit_site" "one" {
  name = "large"
  hosts = [for index in ${indexes(size)} : "host-\${index + var.turn}"]
}`
    const { run, sites } = await cli.served(text, 0, kit(programs), seconds)
    let turn = 0
    // With -json the CLI draws no diff, which for so many elements takes it minutes.
    await run(["apply", "-auto-approve", "-json", "-var=turn=0"], "1 added")
    return async () => {
      const cost = await run(["apply", "-auto-approve", "-json", `-var=turn=${++turn}`], "1 changed")
      assert.ok([sites.stored.get("id-0")?.hosts].flat().includes(`host-${size - 1 + turn}`))
      return cost
    }
  }
  const lagging = { label: "with lag", update: await updater(9000, 10) }
  const plain = { label: "without", update: await updater(9000, 0) }
  const times = await alternate(Math.ceil(rounds / 3), [lagging, plain], async ({ update }) => (await update()).time)
  return [
    compare("Update an array of 9,000", lagging, plain, times, 1.5),
    ...(await tenfold("elements updated with lag", 9000, rounds, (size) => updater(size, 10)))
  ]
}

const page =
  (size: number, item: (index: number) => unknown) =>
  (number: number): string =>
    JSON.stringify(Array.from({ length: size }, (_, index) => item(number * size + index)))

const withRules = (index: number): Sites.Site => ({
  ...Sites.site(index),
  rule: Array.from({ length: 20 }, (_, port) => ({ host: `hôte-№${index}`, port }))
})

/** These meet the limits on pages, on items and on bytes. */
const [single, large, dense] = [page(1, Sites.site), page(70_000, Sites.site), page(1000, withRules)]

export const endless: Row = async (programs) => {
  await using cli = await open(programs)
  const line = async (
    name: keyof typeof readers,
    program: Program,
    ...shapes: ReadonlyArray<typeof single>
  ): Promise<Line> => {
    const { file, text, args } = readers[name]
    const { run, sites, workspace } = await cli.served("", 0, program)
    workspace.write(text(0), file)
    const peaks: Array<number> = []
    for (const shape of shapes) {
      sites.endless = shape
      const { memory } = await run([...args, "-json"], shape === single ? "more than 10000 pages" : "Narrow it", 1)
      peaks.push((memory * 2 ** 20) / 1e6)
    }
    const work = `Peak memory until ${name} refuses endless pages: ${program.label}`
    return { work, unit: "MB", ours: peaks, atMost: 500 }
  }
  return [
    await line("a data source", kit(programs), single, large, dense),
    await line("a lookup", kit(programs), single, large, dense),
    await line("a lookup", programs.script("our script", entry), single, large, dense),
    // A list passes each object on, so it meets no limit on bytes, and the CLI takes most of its time.
    await line("a list", kit(programs), single, large)
  ]
}
