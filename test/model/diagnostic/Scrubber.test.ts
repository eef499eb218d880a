/** A secret is found in whatever spelling a service or a logger quotes it, and finding it costs the same among many. */
import { inspect } from "node:util"
import { expect, test } from "vitest"
import * as Scrubber from "../../../src/model/diagnostic/Scrubber.ts"

let seed = 21
const below = (limit: number): number => {
  seed = (seed * 48271) % 2147483647
  return seed % limit
}
const pick = <A>(items: ReadonlyArray<A>): A => items[below(items.length)] as A

const parts = [..."abnuxAF0249 !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~éÅñüçß€😀", "%41", "\\n", "&lt;", "\\\\"]
const passwords = Array.from({ length: 1000 }, () =>
  Array.from({ length: 8 + below(16) }, () => pick(parts))
    .join("")
    .replace(/^ | $/g, "_")
)

const hex = (code: number, width: number): string => code.toString(16).padStart(width, "0")
const point = (char: string): number => char.codePointAt(0) ?? 0
const json = (text: string): string => JSON.stringify(text).slice(1, -1)
const units = (text: string): string => text.replace(/[\s\S]/g, (unit) => `\\u${hex(point(unit), 4).toUpperCase()}`)
const bytes = (text: string, sign: string): string => Buffer.from(text).toString("hex").replace(/../g, `${sign}$&`)
const names: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", é: "eacute", ß: "szlig" }
const html = (text: string): string => text.replace(/[&<>"'éß]/g, (c) => `&${names[c] ?? `#${point(c)}`};`)
const goJson = (text: string): string => json(text).replace(/[&<>]/g, units)

const spellings: Record<string, (text: string) => string> = {
  encodeURI,
  encodeURIComponent,
  "a URL's password": (password) => Object.assign(new URL("https://u@a.test"), { password }).password,
  "a form": (s) => new URLSearchParams({ s }).toString().slice(2),
  "lower-case hex": (text) => encodeURIComponent(text).replace(/%../g, (one) => one.toLowerCase()),
  "a URL in a URL": (text) => encodeURIComponent(encodeURIComponent(text)),
  "PHP's JSON": (text) =>
    json(text)
      .replaceAll("/", "\\/")
      .replace(/[^ -~]/g, units),
  ".NET's JSON": (text) => text.replace(/[^\w ]/g, units),
  "JSON in JSON": (text) => json(goJson(text)),
  "JSON in a URL": (text) => encodeURIComponent(json(text)),
  HTML: html,
  "HTML in hex": (text) => text.replace(/\W/gu, (char) => `&#x${hex(point(char), 2)};`),
  "HTML in Go's JSON": (text) => goJson(html(text)),
  "Go's %+q": (text) =>
    json(text).replace(/[^ -~]/gu, (c) => (point(c) > 0xffff ? `\\U${hex(point(c), 8)}` : `\\u${hex(point(c), 4)}`)),
  "quoted bytes": (text) => json(text).replace(/[^ -~]/gu, (char) => bytes(char, "\\x")),
  "Node's quoting": (text) => inspect(text).slice(1, -1),
  NFD: (text) => text.normalize("NFD"),
  "NFD in a URL": (text) => encodeURI(text.normalize("NFD")),
  "another escape for each character": (text) =>
    Array.from(text, (char) =>
      pick([String, json, units, html, (c: string) => bytes(c, "%")])(char.normalize(pick(["NFC", "NFD"])))
    ).join("")
}

const scrub = Scrubber.scrubber(passwords)

test.each(Object.entries(spellings))("none of 1,000 passwords passes in %s", (_, spell) => {
  expect(passwords.filter((one) => scrub(`got «${spell(one)}».`) !== "got «(sensitive)».")).toEqual([])
})

test.each(["base64", "base64url"] as const)("none of 1,000 passwords passes in %s, at any offset", (encoding) => {
  const passed = passwords.flatMap((one) =>
    ["", "u", "u:"]
      .map((before) => Buffer.from(before + one + pick(["", "!", "!!"])).toString(encoding))
      .flatMap((text) => [text, encodeURIComponent(text)])
      .filter((text) => !/^.{0,3}\(sensitive\)(%..|.){0,6}$/.test(scrub(text)))
  )
  expect(passed).toEqual([])
})

test("text that holds no secret is untouched, and a short secret goes only as a whole word", () => {
  const text = String.raw`100% a+b \\\\\\\\ &amp; %zz %C3 \u12 &#99999999999; \UFFFFFFFF cafés`
  expect(scrub(text)).toBe(text)
  expect(Scrubber.scrubber(["a/b"])("a/b data/base a%2Fb")).toBe("(sensitive) data/base (sensitive)")
})

test.each([
  ["repeats itself", "x".repeat(1_000_001)],
  ["is all backslashes", "\\".repeat(300)],
  ["has accents throughout", passwords.join("")]
])("a long secret that %s goes whole", (_, secret) => {
  expect(Scrubber.scrubber([secret])(`«${json(secret)}»`)).toBe("«(sensitive)»")
})

/** How often `work` looks into a string, which any search must do. */
const looks = (work: () => void): number => {
  const methods = ["charCodeAt", "codePointAt", "indexOf", "includes", "startsWith", "match", "normalize"] as const
  const originals = Object.fromEntries(methods.map((name) => [name, String.prototype[name]]))
  let count = 0
  for (const [name, original] of Object.entries(originals)) {
    Reflect.set(String.prototype, name, function (this: string, ...given: Array<unknown>) {
      count++
      return Reflect.apply(original, this, given)
    })
  }
  try {
    work()
  } finally {
    Object.assign(String.prototype, originals)
  }
  return count
}

test("a log line for each of 5,000 secrets takes at most 12 times the work of 500", () => {
  const logging = (count: number) =>
    looks(() => {
      const [secrets, scrub] = [Scrubber.store(), Scrubber.scrubber([])]
      for (let index = 0; index < count; index++) {
        const secret = `password-${hex(below(2 ** 30), 8)}`
        secrets.add([secret, secret.repeat(40)])
        if (scrub(`Read a login with ${secret}`, secrets) !== "Read a login with (sensitive)") throw new Error(secret)
      }
    })
  expect(logging(5000) / logging(500)).toBeLessThanOrEqual(12)
})
