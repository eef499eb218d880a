/** `npm start`: the azuread example against the Graph emulator, with no CLI and no network. */
import * as Effect from "effect/Effect"
import provider from "../examples/azuread/provider.ts"
import { Host, isUnknown } from "../src/index.ts"
import * as Explanation from "../src/provider/Explanation.ts"
import * as ProviderSettings from "../src/provider/ProviderSettings.ts"
import { toValue } from "../src/testing/Config.ts"
import { Harness, later } from "../src/testing/index.ts"
import * as Emulator from "../test/support/graph/Emulator.ts"

const graph = await Emulator.start()
const { ARM_CLIENT_SECRET, ...variables } = graph.env
const env = { ...variables, ARM_TENANT_ID: "99999999-9999-4999-8999-999999999999" }
const harness = await Harness.open(provider, { env, files: { ".env": `ARM_CLIENT_SECRET=${ARM_CLIENT_SECRET}\n` } })

const heading = (text: string): void => console.log(`\n${text}\n`)
const print = (lines: ReadonlyArray<string>): void =>
  console.log(lines.map((line) => `   ${line}`.trimEnd()).join("\n"))
const wrap = (text: string): ReadonlyArray<string> => text.match(/\S.{0,90}(?=\s|$)/g) ?? []

const requests = (): void => {
  const sent = graph.take().filter(({ version }) => version !== "login")
  const lines = sent.map(({ method, version, path, body }) => {
    const properties = Object.keys(body ?? {}).join(", ")
    return `${method.padEnd(6)} ${version}  ${path.replace(/[0-9a-f-]{36}/, "{id}").padEnd(24)} ${properties}`
  })
  const tenants = [...new Set(sent.map(({ tenant }) => tenant))]
  print(sent.length === 0 ? ["Requests sent: none"] : [...lines, "", `Tenants reached: ${tenants.join(", ")}`])
}

const expect = (holds: boolean, result: Harness.Result): void => {
  if (!holds) throw new Error(`The demo did not go as it should: ${JSON.stringify(result.diagnostics)}`)
}

try {
  heading("1. Every setting says where it came from")
  const block = toValue(provider.declaration.root.shape, { tenant_id: Emulator.tenantId }, "the provider block")
  const resolved = await ProviderSettings.resolve(provider, block).pipe(
    Effect.provideService(Host.Environment, env),
    Effect.provideService(Host.WorkingDirectory, harness.directory),
    Effect.runPromise
  )
  const explanation = Explanation.explain(resolved)
  print(Explanation.table({ ...explanation, settings: explanation.settings.filter(({ state }) => state !== "absent") }))

  heading("2. tenant_id is unknown until apply. ARM_TENANT_ID holds another tenant, and does not stand in for it")
  const group = { "azuread_group.admins": { display_name: "Admins", security_enabled: true } }
  const tenant_id = later(Emulator.tenantId)
  const offline = await harness.plan({ provider: { tenant_id }, resources: group })
  expect(offline.ok, offline)
  for (const [address, { id, display_name, provider_target }] of Object.entries(offline.planned)) {
    const values = Object.entries({ id, display_name, "provider_target.tenant_id": Object(provider_target).tenant_id })
    const shown = values.map(
      ([name, value]) => `    ${name.padEnd(25)} = ${isUnknown(value) ? "(known after apply)" : JSON.stringify(value)}`
    )
    print([`${offline.changes[address]} ${address}`, ...shown, ""])
  }
  requests()

  heading("3. A beta property without the opt-in fails at plan")
  const principal = { application_id: Emulator.clientId, saml_metadata_url: "https://example.com/saml" }
  const resources = { ...group, "azuread_service_principal.app": principal }
  const refused = await harness.plan({ provider: { tenant_id }, resources })
  expect(!refused.ok, refused)
  for (const { summary, detail } of refused.diagnostics) print([`Error: ${summary}`, "", ...wrap(detail), ""])
  requests()

  heading("4. With use_beta_features = true, only that property is written to beta")
  const applied = await harness.apply({ provider: { tenant_id, use_beta_features: true }, resources })
  expect(applied.ok, applied)
  requests()
  console.log()
} finally {
  await harness.close()
  await graph.close()
}
