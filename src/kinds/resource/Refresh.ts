/** How the result of a `read` is understood when it refreshes an object, as opposed to filling the gaps of a write. */
import type { Call } from "../runtime/Call.ts"
import type { Origin } from "../state/Private.ts"
import type { Manners } from "../state/Replies.ts"
import * as ImportId from "./ImportId.ts"

/**
 * Under `strict`, what is left out is empty. Not so a data source's arguments, or what only an import id may have told.
 * A zero that was SDKv2's and is now null must not come back as drift.
 */
export const manners = ({ strictReads, definition: { own, options } }: Call, origin?: Origin): Manners => ({
  reading: true,
  ...(origin === "sdkv2" && { zeroIsNull: "both ways" }),
  emptyExcept: strictReads ? ImportId.parts(own.shape, "import" in options ? options.import : undefined) : undefined
})
