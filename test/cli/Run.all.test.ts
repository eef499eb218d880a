/** `plansafe run` on the released aws provider, against a stand-in. */
import { expect, test } from "vitest"
import * as AwsStandIn from "../support/AwsStandIn.ts"
import * as Namespace from "../support/Namespace.ts"
import { needs } from "../support/Programs.ts"
import * as Module from "./run/Module.ts"
import { passes } from "./run/Module.ts"

const [dev, production] = ["111111111111", "222222222222"]

const main = (settings: string) => `provider "aws" {\n${settings}\n}\nresource "aws_iam_group" "a" { name = "a" }`

needs(["terraform-1.15", "provider-aws"], "plansafe run", (cli) =>
  Namespace.allowed("with aws", () =>
    test("signs as bare does, sees drift with timestamp() in default_tags, and keeps objects in their account", async () => {
      await using aws = await AwsStandIn.start()
      const module = await Module.make(
        cli,
        { "hashicorp/aws": "provider-aws" },
        {
          "main.tf": main('profile = "dev"\ndefault_tags { tags = { at = timestamp() } }'),
          credentials: `[dev]\naws_access_key_id = KEY${dev}\naws_secret_access_key = not-checked\n`
        },
        aws.url
      )
      const env = { ...aws.env, AWS_SHARED_CREDENTIALS_FILE: "credentials" }
      const keys = AwsStandIn.keysOf(production)
      await passes(module.bare("init", env))

      await passes(module.run("apply -auto-approve", { ...env, ...keys }))
      expect([...aws.groups]).toEqual([`${dev}/a`])
      expect((await module.plansafe(["guarded"])).stdout).toContain(`aws_iam_group.a  target_id = ${dev}\n`)

      aws.groups.clear()
      expect((await passes(module.run("plan", { ...env, ...keys }))).said).toContain("Plan: 1 to add")
      aws.groups.add(`${dev}/a`).add(`${production}/a`)

      module.write("main.tf", main(""))
      module.write(
        ".env",
        Object.entries(keys)
          .map((pair) => `${pair.join("=")}\n`)
          .join("")
      )
      await passes(module.run("plan -detailed-exitcode", { ...env, AWS_PROFILE: "dev", AWS_REGION: "eu-west-1" }))
      expect(aws.requests.splice(0).filter((request) => !request.startsWith(dev))).toEqual([])

      const refused = await module.run("destroy -auto-approve", env)
      expect([refused.code, refused.said]).toEqual([
        1,
        expect.stringContaining(`AWS_ACCEPT_EMPTY_TARGET=${production}`)
      ])
      expect(new Set(aws.requests)).toEqual(new Set([`${production} GetCallerIdentity`]))
      expect(module.inside.contacts()).toEqual([])
    })
  )
)
