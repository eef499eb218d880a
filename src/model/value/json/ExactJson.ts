/** `JSON.parse` without its rounding. A parser written in JavaScript would take ten times as long. */

/** A number that a double may not hold, or the look of one inside a string. Most texts have none. */
const doubtful = /(?:^|[:,[])\s*(-?\d(?:[\d.]{15}|[\d.]{0,14}[eE])[\d.eE+-]*)(?=\s*(?:[,\]}]|$))/g

const [quote, backslash] = [0x22, 0x5c]

/**
 * `exact` says what a number with many digits or an exponent stands for. Unless that is its double, it goes through the
 * platform's parser as a marked string. Throws a `SyntaxError`, whose message may quote the text.
 */
export const parse = (text: string, exact: (digits: string, double: number) => unknown): unknown => {
  let mark = ""
  const numbers: Array<unknown> = []
  let [scanned, inString] = [0, false]
  const marked = text.replace(doubtful, (match, digits: string, start: number) => {
    for (; scanned < start; scanned++) {
      const unit = text.charCodeAt(scanned)
      if (unit === quote) inString = !inString
      else if (unit === backslash) scanned++
    }
    const number = inString ? 0 : exact(digits, JSON.parse(digits))
    if (typeof number === "number") return match
    mark ||= crypto.randomUUID()
    return `${match.slice(0, -digits.length)}"${mark}${numbers.push(number) - 1}"`
  })
  const restored = (value: unknown): unknown => {
    if (typeof value === "string") return value.startsWith(mark) ? numbers[Number(value.slice(mark.length))] : value
    if (typeof value !== "object" || value === null) return value
    const members = value as Record<string, unknown>
    if (Array.isArray(value)) for (let at = 0; at < value.length; at++) value[at] = restored(value[at])
    else for (const key in members) members[key] = restored(members[key])
    return value
  }
  return numbers.length === 0 ? JSON.parse(text) : restored(JSON.parse(marked))
}
