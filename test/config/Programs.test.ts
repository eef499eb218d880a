import * as Schema from "effect/Schema"
import { Attribute, ProviderConfig, Source } from "plansafe"
import kubernetes from "plansafe/config-schemas/kubernetes"
import { describe, expect, test } from "vitest"
import { on, refusal } from "./Fixture.ts"
import { folder } from "./sources/Folder.ts"

const api_version = "client.authentication.k8s.io/v1"
const rc = (settings: object) => ({ ".kubernetesrc.json": JSON.stringify(settings) })
const withUser = (user: string) => `users:\n- name: a\n  user:\n    ${user}\n`
const runs = withUser("exec: {command: touch}")

describe("no program comes from a file in the checkout", () => {
  test.each<[string, Record<string, string>, string, object?]>([
    ["exec", rc({ exec: { api_version, command: "touch" } }), "exec[0].command"],
    [
      "arguments for the block's",
      rc({ exec: { args: ["x"] } }),
      "exec[0].args",
      { exec: { api_version, command: "sh" } }
    ],
    [
      "variables for the block's",
      rc({ exec: { env: { A: "x" } } }),
      "exec[0].env",
      { exec: { api_version, command: "sh" } }
    ],
    ["a kubeconfig that .env names", { ".env": "KUBE_CONFIG_PATH=kube", kube: runs }, "config_path"],
    ["one of several", { ...rc({ config_paths: ["a", "b"] }), a: withUser("token: t"), b: runs }, "config_paths"],
    [
      "an auth-provider",
      { ...rc({ config_path: "k" }), k: withUser("auth-provider: {config: {cmd-path: a}}") },
      "config_path"
    ],
    ["a key in escapes", { ...rc({ config_path: "k" }), k: withUser('"\\x65xec": {command: a}') }, "config_path"],
    ["a key in base64", { ...rc({ config_path: "k" }), k: withUser("!!binary ZXhlYw==: {command: a}") }, "config_path"],
    ["a path that may leave a link", rc({ config_path: "link/../k" }), "config_path"],
    [
      "a home folder inside the checkout",
      { ...rc({ config_path: "~/.kube/config" }), ".kube/config": runs },
      "config_path"
    ]
  ])("%s", async (_, files, name, block = {}) => {
    const errors = await refusal(kubernetes.prepare(block), { files })
    expect(errors.find(({ summary }) => summary === `Invalid ${name}`)?.detail).toContain("no file in the checkout may")
  })

  const config = ProviderConfig.make(
    {
      token_command: Attribute.optional(Schema.Array(Schema.String), { env: "A_TOKEN_COMMAND" }),
      extra_args: Attribute.optional(Schema.Array(Schema.String), { env: "A_EXTRA_ARGS" }),
      signer: Attribute.optional(Schema.String, { env: "A_SIGNER", program: true }),
      program: Attribute.optional(Schema.String, { env: "A_PROGRAM", program: false }),
      command_timeout: Attribute.optional(Schema.String, { env: "A_COMMAND_TIMEOUT" })
    },
    { sources: [Source.dotenv()] }
  )

  test.each(["token_command", "extra_args", "signer"])("%s in .env", async (name) => {
    const errors = await refusal(config.prepare(), { files: { ".env": `A_${name.toUpperCase()}=x` } })
    expect(errors).toMatchObject([{ summary: `Invalid ${name}`, detail: expect.stringContaining(".env:1") }])
  })

  test("the shell may choose one, and a name that only looks like one is free", async () => {
    const machine = {
      env: { A_TOKEN_COMMAND: "az" },
      files: { ".env": "A_TOKEN_COMMAND=x\nA_PROGRAM=a\nA_COMMAND_TIMEOUT=1s" }
    }
    const { settings } = await on(machine)(config.configure())
    expect(settings).toMatchObject({ token_command: { value: ["az"] }, program: { value: "a" } })
  })

  test("the checkout may name a kubeconfig that runs nothing, or the user's own", async () => {
    const plain = await on({ files: { ".env": "KUBE_CONFIG_PATH=k", k: withUser("token: t") } })(kubernetes.configure())
    const env = { HOME: folder({ ".kube/config": runs }) }
    const own = await on({ env, files: rc({ config_path: "~/.kube/config" }) })(kubernetes.configure())
    for (const { settings } of [plain, own]) expect(settings.auth).toMatchObject({ value: { _tag: "kubeconfig" } })
  })
})
