/** What every provider's executable starts with: getting its declaration, and telling a person from the CLI. */
import type { Provider } from "../../provider/Provider.ts"
import * as Handshake from "./Handshake.ts"

export type Given = Provider | (() => Promise<{ readonly default: Provider }>)

export const load = async (given: Given): Promise<Provider> => {
  const declared = typeof given === "function" ? (await given()).default : given
  const { isProvider } = await import("../../provider/Provider.ts")
  if (!isProvider(declared)) throw new Error("What was given to serve is not the result of Provider.make.")
  return declared
}

/** If a person ran this with arguments, answers them. `more` is a further line for `--version`. */
export const answersByHand = (
  provider: () => Promise<Provider>,
  version: string | undefined,
  more?: string
): boolean => {
  const args = process.argv.slice(2)
  if (args.length === 0 || !Handshake.isByHand(process.env)) return false
  void import("../command/ByHand.ts").then(({ run }) => run(provider, version, args, more))
  return true
}
