/** The built kubernetes example in a real CLI's workspace, signed in as the user whose requests the server logs. */
import { expect } from "vitest"
import type { Result } from "../../../src/testing/CliOutput.ts"
import { Workspace } from "../../../src/testing/Workspace.ts"
import { packaged } from "../../support/Build.ts"
import type { Kubernetes } from "../../support/Kubernetes.ts"

/** `executable` takes the example's place. */
export const workspace = async (cli: string, server: Kubernetes, executable?: string): Promise<Workspace> =>
  Workspace.make({
    cli,
    providers: { kubernetes: executable ?? (await packaged("examples/kubernetes/provider.ts")) },
    env: {
      KUBE_HOST: server.settings.host,
      KUBE_TOKEN: server.audited.token,
      KUBE_CLUSTER_CA_CERT_DATA: server.settings.cluster_ca_certificate
    }
  })

/** Gives what that user has sent since the last time, such as `get /api/v1/…`. */
export const watch = (server: Kubernetes): (() => ReadonlyArray<string>) => {
  let seen = server.audited.requests().length
  return () => {
    const fresh = server.audited.requests().slice(seen)
    seen += fresh.length
    return fresh.map(({ verb, requestURI }) => `${verb} ${requestURI}`)
  }
}

export const askingItsId = "get /api/v1/namespaces/kube-system"

export const writes = (sent: ReadonlyArray<string>): ReadonlyArray<string> =>
  sent.filter((line) => !/^(get|list) /.test(line))

/** The changes of a command that must succeed with no warning. */
export const clean = async (run: Promise<Result>): Promise<Result["changes"]> => {
  const { code, diagnostics, output, changes } = await run
  expect([code, diagnostics], output).toEqual([0, []])
  return changes
}
