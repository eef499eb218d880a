/** A credential as plain data, so that declaring one loads none of the code that signs in. */
import type * as Redacted from "effect/Redacted"
import type { Setting } from "../../model/schema/References.ts"

type Text = Redacted.Redacted<string>

/** A secret that is at hand, or the way to get one. */
export type Secret = Text | Source

export interface OAuth {
  readonly kind: "oauth"
  readonly url: string
  readonly form: Readonly<Record<string, string | Secret | undefined>>
  readonly basic?: readonly [user: string, password: Text]
  readonly advice: string | undefined
}

export interface GitHub {
  readonly kind: "github"
  readonly url: string
  readonly token: Text
  readonly audience: string
}

export interface Command {
  readonly kind: "command"
  readonly line: Setting<unknown> | ReadonlyArray<string>
  /** If the program fails with an error that matches `when`, it is run with `args`, and its JSON must then have `expecting`. */
  readonly otherwise?: {
    readonly when: RegExp
    readonly args: ReadonlyArray<string>
    readonly expecting: Readonly<Record<string, string>>
  }
  readonly advice?: string | undefined
}

export type Source =
  OAuth | GitHub | Command | { readonly kind: "basic"; readonly user: string; readonly password: Text }
