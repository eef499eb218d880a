/** The provider block as the highest tier of settings. */
import * as Walk from "../../model/schema/Walk.ts"
import * as Value from "../../model/value/Value.ts"
import * as Tier from "../Tier.ts"

const origin: Tier.Origin = { source: "block", label: "provider block", description: "the provider block" }

export const tier = (block: Value.Value): Tier.Tier => ({
  ambient: false,
  lookup: (path, field) => {
    const value = Walk.at(block, path)
    return Walk.isWritten(field, value) ? Tier.answer(origin, value) : undefined
  },
  // A wrapper's block is its child's, and has no room for a setting that only the wrapper has.
  places: ([name]) => (Value.isEntries(block) && !block.has(String(name)) ? [] : [origin.description])
})
