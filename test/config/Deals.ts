/** Deals hosts, secrets, profiles, kill switches, unknowns and slips over every source, and says what the operator meant. */
import { later } from "plansafe/testing"

export type Server = 0 | 1

/** What one source, or one profile in a file, was meant to say. */
interface Hand {
  readonly host?: Server | undefined
  readonly token?: string | undefined
  readonly profile?: string | undefined
  readonly kill?: boolean | undefined
}

interface File extends Hand {
  readonly profiles: Readonly<Record<string, Hand>>
}

export interface Deal {
  readonly provider: Record<string, unknown>
  readonly env: Record<string, string>
  readonly files: Record<string, string>
  /** For each token, the servers that may be sent it. */
  readonly tokens: ReadonlyMap<string, ReadonlyArray<Server>>
  readonly killed: boolean
  /** Where the highest source that was meant to name one points. */
  readonly server: Server | undefined
}

/** Mulberry32. */
export const random = (seed: number) => () => {
  seed = (seed + 0x6d2b79f5) | 0
  const a = Math.imul(seed ^ (seed >>> 15), 1 | seed)
  const b = (a + Math.imul(a ^ (a >>> 7), 61 | a)) ^ a
  return ((b ^ (b >>> 14)) >>> 0) / 2 ** 32
}

/** With `hasDefault`, server 0 is the default. */
export const deal = (next: () => number, urls: ReadonlyArray<string>, hasDefault: boolean): Deal => {
  const chance = (oneIn: number) => next() < 1 / oneIn
  const pick = <A>(...options: ReadonlyArray<A>) => options[Math.floor(next() * options.length)] as A
  const maybe = <A>(oneIn: number, make: () => A) => (chance(oneIn) ? make() : undefined)
  let serial = 0
  const hand = (oneIn: number, selects = true): Hand => {
    const both = chance(oneIn)
    return {
      host: maybe(both ? 1 : 7, () => pick<Server>(0, 1)),
      token: maybe(both ? 1 : 7, () => `secret${chance(6) ? "#" : "-"}${serial++}`),
      profile: selects ? maybe(9, () => pick("p", "q")) : undefined,
      kill: maybe(selects ? 9 : 6, () => chance(2))
    }
  }
  const file = (): File => ({ ...hand(4), profiles: { p: hand(3, false), q: hand(3, false) } })
  const [block, shell, dotenv] = [hand(8), hand(4), hand(4)]
  const [repository, user, machine] = [file(), file(), file()]
  const [ignoring, encrypted] = [chance(8), chance(30)]

  const slip = (name: string) => {
    const at = name.length - 2 - Math.floor(next() * 2)
    const [before, a, b, after] = [name.slice(0, at), name[at], name[at + 1], name.slice(at + 2)]
    return pick(`${before}${b}${a}${after}`, `${before}${b}${after}`, `${before}${a}${a}${b}${after}`)
  }
  const entries = ({ host, token, profile, kill }: Hand, spell: (name: string) => string) =>
    Object.entries({ host: host === undefined ? host : urls[host], token, profile, disable_beta: kill })
      .filter(([, value]) => value !== undefined)
      .map(
        ([name, value]) => [chance(name === "disable_beta" ? 3 : 25) ? slip(spell(name)) : spell(name), value] as const
      )
  const variable = (name: string) => `ACME_${name.toUpperCase()}`
  const yaml = (given: Hand, indent: string) =>
    entries(given, (name) => name)
      .map(([key, value]) => `${indent}${key}: ${value}\n`)
      .join("")
  const text = (given: File) =>
    `${yaml(given, "")}profiles:\n${Object.entries(given.profiles)
      .map(([name, one]) => `  ${name}:\n${yaml(one, "    ")}`)
      .join("")}`
  const lines = entries(dotenv, variable).map(([name, value]) => {
    const quote = pick("", "'", '"')
    return `${chance(25) ? "set " : pick("", "export ")}${name}=${quote}${value}${quote}\n`
  })
  const written = {
    host: block.host === undefined ? undefined : urls[block.host],
    token: block.token,
    profile: block.profile,
    disable_beta: block.kill
  }

  const checkout: ReadonlyArray<Hand> = [dotenv, repository, ...Object.values(repository.profiles)]
  const all = [repository, user, machine]
  const tops: ReadonlyArray<Hand> = [block, shell, dotenv, ...all]
  const heeded = (one: Hand) => !(ignoring && checkout.includes(one))
  const selected = tops.flatMap(({ profile }) => profile ?? [])
  const everyHand = [...tops, ...all.flatMap(({ profiles }) => Object.values(profiles))]
  const tokens = new Map<string, ReadonlyArray<Server>>()
  for (const one of everyHand.filter(heeded)) {
    const holder = all.find((top) => top === one || Object.values(top.profiles).includes(one))
    const own = one.host ?? holder?.host
    const kin = holder ? [holder, ...Object.values(holder.profiles)] : [one]
    const trusted = everyHand.filter((other) => !checkout.includes(other) || kin.includes(other))
    const open = ([0, 1] as const).filter(
      (server) => !hasDefault || server === 0 || trusted.some(({ host }) => host === server)
    )
    if (one.token) tokens.set(one.token, one === block ? [0, 1] : own === undefined ? open : [own])
  }

  // What an encrypted file holds, nobody can know. If it selects a profile, the run is judged as if it did not.
  const readable = (one: Hand) => heeded(one) && !(encrypted && one === dotenv)
  const asked = [block, shell, dotenv].filter(readable).find(({ profile }) => profile)?.profile
  const inProfile = asked === undefined ? [] : all.filter(heeded).map(({ profiles }) => profiles[asked] as Hand)
  const isPlain = asked !== undefined || !all.some(({ profile }) => profile)
  const order = [block, ...inProfile, shell, dotenv, ...(isPlain ? all : [])].filter(heeded)
  return {
    provider: Object.fromEntries(
      Object.entries({ ...written, use_beta: true }).flatMap(([name, value]) =>
        value === undefined ? [] : [[name, chance(5) ? later(value) : value]]
      )
    ),
    env: {
      ...Object.fromEntries(entries(shell, variable).map(([name, value]) => [name, String(value)])),
      ...(ignoring && { ACME_IGNORE_LOCAL_FILES: "true" })
    },
    files: {
      ".env": encrypted ? "\0GITCRYPT\0..." : lines.join(""),
      [pick(".acmerc.yaml", ".acmerc.yaml", ".acmerc.yml", ".acmerc", ".config/acmerc.yaml")]: text(repository),
      "home/.config/acme/config.yaml": text(user),
      "etc/acme/config.yaml": text(machine)
    },
    tokens,
    killed: [...tops, ...all.flatMap(({ profiles }) => selected.map((name) => profiles[name]))].some(
      (one) => one?.kill
    ),
    server: order.find(({ host }) => host !== undefined)?.host
  }
}
