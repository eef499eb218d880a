/** Launches a wrapper's children. The first is launched before the library loads, so that the two start side by side. */
import type { Protocol } from "../protocol/Protocol.ts"
import type { Variables } from "../wrap/Link.ts"
import * as ChildProcess from "./ChildProcess.ts"

export interface Starter {
  /** A child whose output goes to the CLI's log. */
  start(variables: Variables): ChildProcess.Launched
  startSilent(variables: Variables): ChildProcess.Launched
  /** Ends the first child, if nothing has asked for it. */
  close(): Promise<void>
}

export const isLogging = (): boolean =>
  Object.entries(process.env).some(([name, level]) => name.startsWith("TF_LOG") && level && !/^off$/i.test(level))

/** Windows does not tell the cases of a variable's name apart. */
const fold = (name: string): string => (process.platform === "win32" ? name.toUpperCase() : name)

const envWith = (variables: Variables): NodeJS.ProcessEnv => {
  const changed = new Set(Object.keys(variables).map(fold))
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !changed.has(fold(name)))),
    ...variables,
    // Go's SDKs trace every call unless told not to, and leave it to the CLI to throw the records away.
    ...(!isLogging() && { TF_LOG_SDK: "off" })
  }
}

export const make = (executable: string, protocol: Protocol): Starter => {
  const launch = (env: NodeJS.ProcessEnv, log = (line: string): void => void process.stderr.write(`${line}\n`)) =>
    ChildProcess.launch({ executable, protocols: [protocol], env, log })
  const firstEnv = envWith({})
  let first: ChildProcess.Launched | undefined = launch(firstEnv)
  let closed: Promise<void> | undefined
  const close = async (): Promise<void> => {
    closed ??= first?.close()
    first = undefined
    await closed
  }
  return {
    start: (variables) => {
      const env = envWith(variables)
      // The provider's modules may have set a variable as they loaded.
      if (JSON.stringify(env) !== JSON.stringify(firstEnv)) void close()
      const child = first ?? launch(env)
      first = undefined
      return child
    },
    startSilent: (variables) => launch(envWith(variables), () => {}),
    close
  }
}
