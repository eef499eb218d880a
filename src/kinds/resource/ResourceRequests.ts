/** What the CLI sends and gets back in the calls about a resource, in terms of no protocol version. */

import type { Path } from "../../model/value/Path.ts"
import type { Value } from "../../model/value/Value.ts"
import type { Deferrable, Deferred, InModule } from "../runtime/Reply.ts"

/** An object as the CLI stores it. A null state is no object. */
export interface Stored {
  readonly state: Value
  readonly private: Uint8Array
}

export interface PlanRequest extends Deferrable, InModule {
  readonly prior: Value
  /** Null in the plan of a delete. */
  readonly config: Value
  readonly private: Uint8Array
}

export interface Planned extends Deferred {
  readonly planned: Value
  readonly replace: ReadonlyArray<Path>
  readonly private: Uint8Array
}

export interface ApplyRequest extends InModule {
  readonly prior: Value
  readonly planned: Value
  readonly config: Value
  readonly private: Uint8Array
}

export interface ImportRequest extends Deferrable {
  /** Empty in an import by identity. */
  readonly id: string
  readonly identity?: Value | undefined
}

/** JSON as the state file has it, and the version of the schema that it was written under. */
export interface Raw {
  readonly version: number
  readonly json: string
}

export interface MoveRequest extends Raw {
  /** The source's type. */
  readonly from: string
  /** The source's provider: its full address, or from some releases of OpenTofu only the start of the type's name. */
  readonly provider: string
  readonly private: Uint8Array
}
