/** Enough of AWS for its provider to sign in and manage IAM groups. A key's id is `KEY` and then its account's. */
import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"

export interface AwsStandIn extends AsyncDisposable {
  readonly url: string
  /** Sends every service here, and keeps the provider from looking for an instance's metadata. */
  readonly env: Readonly<Record<string, string>>
  /** Each request so far, as `ACCOUNT ACTION`. */
  readonly requests: Array<string>
  /** As `ACCOUNT/NAME`. */
  readonly groups: Set<string>
}

export const keysOf = (account: string): Readonly<Record<string, string>> => ({
  AWS_ACCESS_KEY_ID: `KEY${account}`,
  AWS_SECRET_ACCESS_KEY: "not-checked"
})

const xml = (members: Readonly<Record<string, string>>): string =>
  Object.entries(members)
    .map(([name, content]) => `<${name}>${content}</${name}>`)
    .join("")

export const start = async (): Promise<AwsStandIn> => {
  const [requests, groups] = [[] as Array<string>, new Set<string>()]
  const answer = (account: string, action: string, name: string): string | undefined => {
    const key = `${account}/${name}`
    const arn = `arn:aws:iam::${account}`
    if (action === "GetCallerIdentity") return xml({ Account: account, Arn: `${arn}:user/a`, UserId: "A" })
    if (action === "DeleteGroup") return groups.delete(key) ? "" : undefined
    if (action === "CreateGroup") groups.add(key)
    const Group = xml({ GroupName: name, GroupId: "G", Path: "/", Arn: `${arn}:group/${name}` })
    return groups.has(key) ? xml({ Group, Users: "" }) : undefined
  }
  const server = createServer(async (request, reply) => {
    const form = new URLSearchParams(await text(request))
    const [account, action] = [
      /=KEY(\d+)/.exec(request.headers.authorization ?? "")?.[1] ?? "",
      form.get("Action") ?? ""
    ]
    requests.push(`${account} ${action}`)
    const result = answer(account, action, form.get("GroupName") ?? "")
    if (result === undefined)
      reply.writeHead(404).end(xml({ ErrorResponse: xml({ Error: xml({ Code: "NoSuchEntity" }) }) }))
    else reply.end(xml({ [`${action}Response`]: xml({ [`${action}Result`]: result }) }))
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return {
    url,
    env: { AWS_ENDPOINT_URL: url, AWS_EC2_METADATA_DISABLED: "true", AWS_REGION: "us-east-1" },
    requests,
    groups,
    [Symbol.asyncDispose]: async () => {
      server.close().closeAllConnections()
    }
  }
}
