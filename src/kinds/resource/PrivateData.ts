/** The author's own part of private state. Handlers change it as a `Map`, which is stored with the call's reply. */
import type { Call } from "../runtime/Call.ts"
import type { OfObject } from "../state/Private.ts"

export const load = ({ privateData }: Call, { data = [] }: OfObject): void => {
  for (const [key = "", text = ""] of data) privateData.set(key, text)
}

/** Anything but a text would make the bytes read as damaged, and lock the object. */
export const store = ({ privateData }: Call): OfObject["data"] =>
  Array.from(privateData, ([key, text]) => [String(key), String(text)])
