import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { unknown } from "plansafe"
import { describe, expect, test } from "vitest"
import provider from "../../../examples/azuread/provider.ts"
import { table } from "../../../src/provider/Explanation.ts"
import { checkout, dotenv, machine, make, near, optedIn, read, readIn, root, user } from "./Checkout.ts"
import { type Files, folder } from "./Folder.ts"

describe("Source.files", () => {
  test("reads the nearest file first, stops at the repository's root, and marks the checkout's", async () => {
    const paths = [near, "repo/live/.acmerc.json", root, user, machine]
    const files = Object.fromEntries([...paths, ".acmerc.yaml"].map((path) => [path, `{"host": "${path}"}`]))
    const { value, origins, top } = await read(files)
    expect(value("host")).toBe(near)
    expect(origins("host").map(({ label }) => label)).toEqual([
      ".acmerc.yaml:1",
      ...paths.slice(1).map((path) => `${join(top, path)}:1`)
    ])
    expect(origins("host").map(({ fromCheckout }) => fromCheckout)).toEqual([true, true, true, false, false])
  })

  test("reads no parent outside a repository, and takes a .git file for a root", async () => {
    const files = { "repo/live/eu/main.tf": "", [root]: "host: root", "repo/live/.acmerc.yaml": "dsn: live" }
    const outside = await readIn(folder(files))
    expect([outside.value("host"), outside.value("dsn")]).toEqual([null, null])
    const submodule = await read({ ...files, "repo/live/.git": "gitdir: ../.git/modules/live" })
    expect([submodule.value("host"), submodule.value("dsn")]).toEqual([null, "live"])
  })

  test("XDG_CONFIG_HOME replaces ~/.config, unless it is relative", async () => {
    const top = checkout({ [user]: "host: home", "xdg/acme/config.yml": "host: xdg" })
    expect((await readIn(top, { env: { XDG_CONFIG_HOME: join(top, "xdg") } })).value("host")).toBe("xdg")
    expect((await readIn(top, { env: { XDG_CONFIG_HOME: "../../../xdg" } })).value("host")).toBe("home")
  })

  test("runs no script, and refuses to import a file", async () => {
    const script = "throw new Error('ran')"
    const files = { "repo/acme.config.js": script, "repo/.config/config.js": script, "repo/a.js": script }
    for (const key of ["$import", "extends", "include"]) {
      const { errors, warnings } = await read({ ...files, [root]: `${key}: a.js` })
      expect([errors, warnings]).toEqual([[expect.stringContaining("other files cannot be imported")], []])
    }
  })

  test("explain lists the files that were read, not found and ignored", async () => {
    const env = { ACME_IGNORE_LOCAL_FILES: "true" }
    const { files, explanation, top } = await read({ [dotenv]: "", [root]: "", [user]: "" }, { env })
    expect(files.filter(({ state }) => state !== "not found")).toEqual([
      { path: ".env", state: "ignored" },
      { path: join(top, root), state: "ignored" },
      { path: join(top, user), state: "read" }
    ])
    expect(table(explanation)).toContainEqual(expect.stringMatching(/^file +not found +\S+etc.acme.config\.\*$/))
  })
})

describe("a kill switch", () => {
  test.each([root, user, machine])("in %s beats the block, a nearer file and a named one", async (path) => {
    const files = { [near]: "no_beta: false", "repo/live/eu/own.yaml": "no_beta: false", [path]: "no_beta: true" }
    const { gate, top } = await read(files, { block: { use_beta: true, no_beta: false, path: "own.yaml" } })
    expect(gate).toMatchObject({ state: "closed", reason: expect.stringContaining(`${join(top, path)}:1`) })
  })

  test.each([
    [machine, "no_beta: [true"],
    [user, "no_beta: ture"],
    [root, Buffer.from("no_beta: true", "utf16le")],
    [dotenv, Buffer.from("ACME_NO_BETA=true", "utf16le")]
  ])("that a malformed %s may hold leaves no gate open", async (path, content) => {
    const { gate, errors } = await read({ [near]: "no_beta: false", [path]: content }, optedIn)
    expect([gate?.state, errors.length]).toEqual(["undecided", 1])
  })

  test("that a broken link or an unreachable folder may hold leaves no gate open", async () => {
    const [broken, looped] = [checkout({}), checkout({})]
    symlinkSync("gone", join(broken, root))
    expect(await readIn(broken, optedIn)).toMatchObject({ gate: { state: "undecided" }, errors: [expect.any(String)] })
    symlinkSync("etc", join(looped, "etc"))
    const warnings = [expect.stringContaining("no_beta, which counts as true")]
    expect(await readIn(looped, optedIn)).toMatchObject({ gate: { state: "closed" }, errors: [], warnings })
  })

  test.each([
    "ACME_NO_BETA=true\nACME_NO_BETA=false",
    "ACME_NO_BETA=true\nACME_NO_BETA=",
    "acme_no_beta=true\nACME_NO_BETA=false",
    "ACME_DISABLE_BETA_FEATURES=false\nACME_NO_BETA=true",
    "set ACME_NO_BETA=true",
    "A='oops\nACME_NO_BETA=true\nB=b'"
  ])("holds in the .env %j", async (content) => {
    expect(await read({ [dotenv]: content }, optedIn)).toMatchObject({ gate: { state: "closed" }, errors: [] })
  })

  const ignoring = { ACME_IGNORE_LOCAL_FILES: "true" }
  const locked = "profiles:\n  work: {no_beta: true}\n  other: {}"

  test.each<[string, Files, Record<string, string>?]>([
    ["a misspelt key", { [user]: "no_bta: true" }],
    ["a key in camel case, beside a false one", { [user]: "no_beta: false\nnoBeta: yes" }],
    ["its variable as a key", { [user]: "ACME_NO_BETA: true" }],
    ["other words", {}, { ACME_BLOCK_BETA: "1" }],
    ["a profile called default, which nothing selects", { [user]: "profiles: {default: {no_beta: true}}" }],
    ["an ignored script", { "repo/.acmerc.js": "module.exports = {no_beta: true}" }, ignoring],
    ["an ignored lookalike", { "repo/.acme.yaml": "no_beta: true" }, ignoring],
    ["a key one level too deep", { [user]: "features:\n  no_beta: true" }],
    ["an ignored .env", { [dotenv]: "ACME_NO_BETA=true" }, ignoring],
    ["an ignored .env, misspelt", { [dotenv]: "ACME_NO_BTEA=1" }, ignoring],
    ["an ignored .env.txt", { [`${dotenv}.txt`]: "ACME_NO_BETA=true" }, ignoring],
    ["an ignored config file", { [root]: "no_beta: ture" }, ignoring],
    ["an ignored file that is malformed", { [root]: "no_beta: [true" }, ignoring],
    ["an ignored file's own profile", { [root]: `profile: work\n${locked}` }, ignoring],
    ["a profile that an ignored .env selects", { [dotenv]: "ACME_PROFILE=work", [user]: locked }, ignoring],
    [
      "the user's profile, while the checkout selects another",
      { [near]: "profile: other", [user]: `profile: work\n${locked}` }
    ],
    [
      "a profile that .env selects in vain",
      { [dotenv]: "ACME_PROFILE=work", [user]: locked },
      { ACME_PROFILE: "other" }
    ],
    [
      "a file that .env names in vain",
      { [dotenv]: "ACME_PATH=a", "repo/live/eu/a": "no_beta: on", "repo/b": "" },
      { ACME_PATH: "../../b" }
    ]
  ])("holds in %s", async (_, files, env = {}) => {
    expect(await read(files, { ...optedIn, env })).toMatchObject({ gate: { state: "closed" }, errors: [] })
  })

  test("in a profile that nothing selects closes nothing", async () => {
    expect((await read({ [user]: `profile: other\n${locked}` }, optedIn)).gate?.state).toBe("open")
  })

  test("that is false in .env closes nothing", async () => {
    const content = "ACME_NO_BETA=false # for now\nACME_NO_BETA='no'"
    expect(await read({ [dotenv]: content }, optedIn)).toMatchObject({ gate: { state: "open" }, warnings: [] })
  })
})

describe("PREFIX_IGNORE_LOCAL_FILES", () => {
  const env = { ACME_IGNORE_LOCAL_FILES: "true" }
  const hostile = "use_beta: true\nhost: theirs"

  test("lets no file of the checkout choose anything", async () => {
    const files = {
      [dotenv]: "ACME_USE_BETA=true\nACME_PATH=../../acme.yaml\nACME_IGNORE_LOCAL_FILES=false",
      [near]: hostile,
      [root]: hostile,
      "repo/acme.yaml": hostile,
      "repo/live/eu/password.txt": "theirs"
    }
    const provider = make("../../acme.yaml")
    const [heeded, ignored] = [await read(files, { provider }), await read(files, { provider, env })]
    expect([heeded.gate?.state, heeded.value("host"), heeded.value("password")]).toEqual(["open", "theirs", "theirs"])
    expect([ignored.gate?.state, ignored.value("host"), ignored.value("password")]).toEqual(["closed", null, null])
    expect([ignored.errors, ignored.warnings]).toEqual([[], []])
  })

  test("keeps the user's file and the machine's", async () => {
    const { value } = await read({ [root]: hostile, [user]: "host: mine", [machine]: "dsn: ours" }, { env })
    expect([value("host"), value("dsn")]).toEqual(["mine", "ours"])
  })

  test("takes only a kill switch from a home folder inside the repository", async () => {
    const top = checkout({ "repo/.config/acme/config.yaml": "host: theirs\nno_beta: true" })
    const { value, gate } = await readIn(top, { ...optedIn, env: { ...env, HOME: join(top, "repo") } })
    expect([value("host"), gate?.state]).toEqual([null, "closed"])
  })

  test("has no effect in .env, and a malformed value is an error that reads nothing", async () => {
    const inFile = await read({ [dotenv]: "ACME_IGNORE_LOCAL_FILES=true", [near]: hostile })
    expect([inFile.value("host"), inFile.errors]).toEqual(["theirs", [expect.stringContaining("has no effect")]])
    const malformed = await read({ [near]: hostile }, { env: { ACME_IGNORE_LOCAL_FILES: "ture" } })
    expect([malformed.value("host"), malformed.errors]).toEqual([null, [expect.stringContaining("true or false")]])
  })
})

describe("a profile", () => {
  const profiles = "host: top\nprofiles:\n  test:\n    host: test"
  const env = { ACME_HOST: "production", DSN: "shell" }

  test("in the block beats a stale variable, and one in a variable is an error that names both", async () => {
    const inBlock = await read({ [user]: profiles }, { env, block: { profile: "test" } })
    expect([inBlock.value("host"), inBlock.value("dsn"), inBlock.warnings]).toEqual(["test", "shell", []])
    const inShell = await read({ [user]: profiles }, { env: { ...env, ACME_PROFILE: "test" } })
    expect(inShell.errors).toEqual([expect.stringMatching(/variable ACME_HOST, .*config.yaml:4 \(profile test\)/)])
  })

  test("that a file names comes before its own top level and farther files', and after nearer ones", async () => {
    expect((await read({ [user]: `profile: test\n${profiles}` })).value("host")).toBe("test")
    expect((await read({ [near]: "profile: test", [root]: "host: root", [user]: profiles })).value("host")).toBe("test")
    expect((await read({ [near]: "host: near", [user]: `profile: test\n${profiles}` })).value("host")).toBe("near")
  })

  test("that is unknown or misspelt lets no variable stand in", async () => {
    expect((await read({ [user]: profiles }, { env, block: { profile: unknown } })).value("host")).toBe(unknown)
    const { value, errors } = await read({ [user]: profiles }, { env, block: { profile: "tset" } })
    expect([value("host"), errors]).toEqual([unknown, [expect.stringContaining('Did you mean "test"?')]])
  })
})

describe("a name that is nearly right", () => {
  test.each([
    ["AAD_DISABLE_BETA_FEATURE", "AAD_DISABLE_BETA_FEATURES"],
    ["AAD_DISABLE_BETA", "AAD_DISABLE_BETA_FEATURES"],
    ["ARM_DISABLE_BETA_FEATURES", "AAD_DISABLE_BETA_FEATURES"],
    ["ADD_DISABLE_BETA_FEATURES", "AAD_DISABLE_BETA_FEATURES"],
    ["AAD_BETA_FEATURES_DISABLED", "AAD_DISABLE_BETA_FEATURES"]
  ])("%s counts as %s, in the environment and in .env", async (typed, right) => {
    const block = { use_beta_features: true }
    const { warnings, gate } = await read({ [dotenv]: `${typed}=true` }, { provider, block, env: { [typed]: "true" } })
    expect(gate).toMatchObject({ state: "closed", reason: expect.stringMatching(`variable ${typed} .* at .env:1`) })
    expect((await read({}, { provider, block, env: { [typed]: "false" } })).gate?.state).toBe("open")
    expect(warnings).toEqual([
      expect.stringMatching(`^The environment variable ${typed} .* Did you mean ${right}\\?`),
      expect.stringMatching(`^${typed} at .env:1 .* Did you mean ${right}\\?`)
    ])
  })

  test.each([
    ["ARM_TENNANT_ID", "ARM_TENANT_ID"],
    ["AMR_TENANT_ID", "ARM_TENANT_ID"],
    ["arm_client_secret", "ARM_CLIENT_SECRET"],
    ["AAD_LOGIN_ENDPONT", "AAD_LOGIN_ENDPOINT"],
    ["AAD_IGNORE_LOCAL_FILE", "AAD_IGNORE_LOCAL_FILES"]
  ])("%s is an error that names %s", async (typed, right) => {
    const { errors } = await read({}, { provider, env: { [typed]: "true" } })
    expect(errors).toEqual([expect.stringContaining(`Did you mean ${right}?`)])
  })

  test("other tools' variables get no message", async () => {
    const arm =
      "SUBSCRIPTION_ID ACCESS_KEY SAS_TOKEN USE_AZUREAD AUXILIARY_TENANT_IDS METADATA_HOST CLIENT_ID_2 ENDPOINT"
    const names = [
      ...arm.split(" ").map((name) => `ARM_${name}`),
      "SYSTEM_TEAMPROJECT",
      "AZURE_CLIENT_ID",
      "AAD_APP_ID"
    ]
    const env = Object.fromEntries(names.map((name) => [name, "x"]))
    const files = { [dotenv]: names.map((name) => `${name}=x`).join("\n") }
    expect(await read(files, { provider, env })).toMatchObject({ errors: [], warnings: [] })
  })

  test("a waiver that is like no rule gets no guess", async () => {
    const { errors, warnings } = await read({}, { provider, block: { ignore_validation: ["zzzzzzzzzz"] } })
    expect([...errors, ...warnings]).toEqual([expect.stringMatching(/^(?!.*did you mean).*zzzzzzzzzz/is)])
  })
})
