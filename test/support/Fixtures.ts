/** Several test providers in one executable, to spare compiles. It serves the one whose file its own name ends with. */
const providers: Readonly<Record<string, () => Promise<{ readonly default: unknown }>>> = {
  unrulyprovider: () => import("../reliability/UnrulyProvider.ts"),
  limitsprovider: () => import("../reliability/LimitsProvider.ts"),
  logging: () => import("../network/Logging.ts"),
  trespasser: () => import("../network/Trespasser.ts"),
  dialer: () => import("../network/Dialer.ts")
}

const load = providers[process.execPath.split("-").at(-1) ?? ""]
if (load === undefined) throw new Error(`Add the provider of ${process.execPath} to test/support/Fixtures.ts.`)
const provider: unknown = (await load()).default

export default provider
