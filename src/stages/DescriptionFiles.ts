/** From the files or folders that an author names to the descriptions of a stable and a beta API. */
import { createReadStream } from "node:fs"
import { readdir, stat } from "node:fs/promises"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import { parseAllDocuments, type YAMLError } from "yaml"
import { pasted } from "../config/sources/Syntax.ts"
import * as Bases from "./Bases.ts"
import { type Description, limits, type Pair, refuse } from "./Description.ts"
import * as Csdl from "./readers/Csdl.ts"
import * as Discovery from "./readers/Discovery.ts"
import * as Kubernetes from "./readers/Kubernetes.ts"
import { type Node, nodes } from "./readers/Node.ts"
import * as Odata from "./readers/Odata.ts"
import * as OpenApi from "./readers/OpenApi.ts"
import type { Source } from "./readers/Shapes.ts"

const wayOut = "Give OpenAPI 2 or 3, a Kubernetes CRD, a Google Discovery document or OData's $metadata XML."

const unreadable: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file.",
  EISDIR: "this is a folder, not a file.",
  EACCES: "there is no permission to read it.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "this is not UTF-8 text. Unpack it, or save it as UTF-8."
}

const byteOrderMarks: Readonly<Record<string, string>> = { fffe: "utf-16le", feff: "utf-16be" }

/** The text of a file, or of a pipe. */
export const textOf = (file: string): Promise<string> => {
  const most = limits.mebibytes * 2 ** 20
  return buffer(createReadStream(file, { end: most, highWaterMark: 2 ** 20 }))
    .then((bytes) => {
      if (bytes.length > most) throw new Error(`the file is larger than ${limits.mebibytes} MiB, which is the limit.`)
      return new TextDecoder(byteOrderMarks[bytes.toString("hex", 0, 2)] ?? "utf-8", { fatal: true }).decode(bytes)
    })
    .catch((error: NodeJS.ErrnoException) => refuse(file, unreadable[error.code ?? ""] ?? error.message))
}

/** A parser's complaint in one line, with the line's number and, for what was pasted, the way out. */
const malformed = (text: string, file: string, format: string, error: Error & Pick<YAMLError, "linePos">): never => {
  const position = /at position (\d+)/.exec(error.message)?.[1]
  const line = position ? text.slice(0, Number(position)).split("\n").length : error.linePos?.[0].line
  const reason = /^[^\n]{0,160}/.exec(error.message)?.[0].replace(/( in JSON)? at (line|position) \d.*|\.$/, "")
  const advice = pasted(text, 1) ?? pasted(text, line ?? 1)
  return refuse(line ? `${file}:${line}` : file, `this is not well-formed ${format} (${advice ?? reason}).`)
}

/** The values of a JSON text, or of the documents of a YAML one. */
export const valuesOf = (given: string, file: string): ReadonlyArray<unknown> => {
  const isJson = /^\s*([{[]|\/[/*])/.test(given)
  if (!isJson && given.length > limits.yamlMebibytes * 2 ** 20)
    refuse(file, `the file is larger than ${limits.yamlMebibytes} MiB, which is the limit for YAML. Give it as JSON.`)
  const text = given.replace(/\r\n?/g, "\n")
  try {
    if (isJson) return [JSON.parse(text)]
    // The search for a repeated key takes time in the square of their number.
    return Array.from(parseAllDocuments(text, { uniqueKeys: false, merge: true, logLevel: "error" }), (document) => {
      if (document.errors[0]) throw document.errors[0]
      return document.toJS({ maxAliasCount: 10_000 })
    })
  } catch (error) {
    return malformed(text, file, isJson ? "JSON" : "YAML", error as Error)
  }
}

const readerOf = (root: Node): ((source: Source) => Description) | undefined => {
  const version = [root.openapi, root.swagger].find((one) => typeof one === "string" || typeof one === "number")
  if (/^[23](\.|$)/.test(String(version))) return OpenApi.read
  if (root.kind === "CustomResourceDefinition") return Kubernetes.read
  return root.kind === "discovery#restDescription" || root.discoveryVersion !== undefined ? Discovery.read : undefined
}

/** A document that has been parsed, and can be read with or without its previews. */
type Parsed = (previews: boolean, warnings: Set<string>) => Description

/** The descriptions in a text. Whatever else it has, such as other Kubernetes objects, is passed over. */
export const parse = (text: string, file: string): ReadonlyArray<Parsed> => {
  if (/^\s*</.test(text)) {
    const description = Odata.describe(Csdl.parse(text, file))
    return [() => description]
  }
  return nodes(valuesOf(text, file))
    .flatMap((root) => (Array.isArray(root.items) ? nodes(root.items) : [root]))
    .flatMap((root): ReadonlyArray<Parsed> => {
      const read = readerOf(root)
      return read ? [(previews, warnings) => read({ file, root, previews, warnings })] : []
    })
}

export interface Given {
  readonly place: string
  readonly documents: ReadonlyArray<Parsed>
}

const load = async (place: string): Promise<Given> => {
  if (!(await stat(place).catch(() => undefined))?.isDirectory()) {
    const text = await textOf(place)
    return { place, documents: text.trim() ? parse(text, place) : refuse(place, `the file is empty. ${wayOut}`) }
  }
  const files = (await readdir(place, { recursive: true })).filter(
    (file) => /\.(json|ya?ml)$/i.test(file) && !/(^|[\\/])(\.|node_modules[\\/])/.test(file)
  )
  const documents: Array<Parsed> = []
  for (const file of files.sort()) documents.push(...parse(await textOf(join(place, file)), join(place, file)))
  return { place, documents }
}

const merge = ({ place, documents }: Given, previews: boolean, choice: Kubernetes.Choice): Description => {
  const warnings = new Set<string>()
  const [first, ...others] = documents.map((read) => read(previews, warnings))
  if (!first) return refuse(place, `this holds no description of an API. ${wayOut}`)
  const stranger = others.find(({ format }) => format !== first.format)
  if (stranger) refuse(place, `this holds both ${first.format} and ${stranger.format}. Give one of them.`)
  const all = [first, ...others]
  const merged = {
    ...first,
    types: new Map(all.flatMap(({ types }) => [...types])),
    operations: all.flatMap(({ operations }) => operations)
  }
  return first.format === "Kubernetes" ? Kubernetes.choose(merged, choice) : merged
}

/** Without `beta`, the stable API is what `stable` does not mark as a preview, and the beta API is all of it. */
export const pairOf = (stable: Given, beta?: Given): Pair => {
  const pair = {
    v1: merge(stable, false, beta ? "usual" : "released"),
    beta: merge(beta ?? stable, true, beta ? "usual" : "preview")
  }
  if (beta && pair.v1.format !== pair.beta.format)
    refuse(beta.place, `this is ${pair.beta.format}, and ${stable.place} is ${pair.v1.format}. Give two of one kind.`)
  return Bases.split(pair)
}

export const read = async (stable: string, beta?: string): Promise<Pair> =>
  pairOf(await load(stable), beta === undefined ? undefined : await load(beta))
