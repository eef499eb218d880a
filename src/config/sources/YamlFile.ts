/** Parses a YAML config file into untyped text with line numbers, so that `012` is not yet a number. */
import * as Yaml from "yaml"
import * as Raw from "../Raw.ts"
import * as Syntax from "./Syntax.ts"

/** More nodes than 1 MiB of settings would have, so that only aliases of aliases get there. */
const maxAliased = 100_000
/** Few aliases are enough to repeat one long text. */
const maxText = 16 * 1024 * 1024

/** A value that aliases repeat, with its size once its own aliases are expanded. */
interface Anchored {
  readonly raw: Raw.Raw
  readonly nodes: number
  readonly characters: number
  readonly height: number
}

const quote = "put the value in single quotes"

/** By code, because the parser's own messages quote the file. */
const advice: Partial<Record<Yaml.ErrorCode, string>> = {
  TAB_AS_INDENT: "indent with spaces, not tabs",
  BAD_DQ_ESCAPE: `a backslash in double quotes starts an escape, so ${quote}`,
  BAD_SCALAR_START: quote,
  TAG_RESOLVE_FAILED: `a leading ! is a tag, so ${quote}`,
  MISSING_CHAR: "a quote, bracket, colon or space is missing"
}

const invalid = (why: string, line: number): Syntax.Malformed => Syntax.malformed(`is not valid YAML: ${why}`, line)

/** Token by token, to refuse deep nesting before the composer recurses into it. */
const compose = (text: string, lines: Yaml.LineCounter): ReadonlyArray<Yaml.Document.Parsed> => {
  const parser = new Yaml.Parser(lines.addNewLine)
  const tokens: Array<Yaml.CST.Token> = []
  lines.addNewLine(0)
  for (const lexeme of new Yaml.Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme))
    if (tokens.at(-1)?.type === "error") break
    if (parser.stack.length > Syntax.maxDepth + 2) throw Syntax.tooDeep(lines.lineStarts.length)
  }
  tokens.push(...parser.end())
  // The library's own check for repeated keys takes quadratic time.
  return [...new Yaml.Composer({ schema: "failsafe", resolveKnownTags: false, uniqueKeys: false }).compose(tokens)]
}

/** The parser reports a quote that is not closed where it gave up, which may be many lines later. */
const startOf = ({ code, pos: [at] }: Yaml.YAMLError, documents: ReadonlyArray<Yaml.Document.Parsed>): number => {
  let start = at
  for (const document of code === "MISSING_CHAR" ? documents : []) {
    Yaml.visit(document, {
      Scalar: (_, { type, range }) => {
        if (type?.startsWith("QUOTE") && range?.[1] === at) start = range[0]
      }
    })
  }
  return start
}

/** Tags that change nothing, since the declared type parses the text. */
const typeTag = /^!!(int|float|bool|timestamp)$/

const isBlank = ({ contents }: Yaml.Document.Parsed): boolean =>
  contents === null || (Yaml.isScalar(contents) && contents.source === "")

/** Every scalar stays text, so `012` keeps its zero and `no` is a word. Throws `Malformed`. */
export const parse = (written: string): Raw.Raw => {
  const text = written.replace(/\r\n?/g, "\n")
  const lines = new Yaml.LineCounter()
  const lineAt = (offset: number | undefined): number => lines.linePos(offset ?? 0).line
  const documents = compose(text, lines)
  const [error] = documents.flatMap(({ errors, warnings }) => [
    ...errors,
    ...warnings.filter(({ code, pos }) => code === "TAG_RESOLVE_FAILED" && !typeTag.test(text.slice(...pos)))
  ])
  if (error) {
    const why = advice[error.code] ?? "check its indentation and colons, and quote odd values"
    const line = lineAt(startOf(error, documents))
    throw invalid(Syntax.pasted(text, line) ?? why, line)
  }
  const [document, second] = documents.filter((one) => !isBlank(one))
  if (second) throw Syntax.malformed("has a second document: keep one", lineAt(second.range[0]))

  const anchors = new Map<string, Anchored>()
  let nodes = 0
  let characters = 0
  let aliased = 0
  let deepest = 0

  const table = (node: Yaml.YAMLMap, depth: number): ReadonlyMap<string, Raw.Raw> => {
    const own = new Map<string, Raw.Raw>()
    const merged = new Map<string, Raw.Raw>()
    for (const { key, value } of node.items) {
      const line = lineAt(Yaml.isNode(key) ? key.range?.[0] : node.range?.[0])
      if (!Yaml.isScalar(key)) throw invalid(`a key must be text; if this is a value, ${quote}`, line)
      const name = String(key.value)
      characters += name.length
      const raw = convert(value, line, depth + 1)
      if (own.has(name)) throw Syntax.repeatedKey(line)
      if (name !== "<<") {
        own.set(name, raw)
        continue
      }
      for (const { content } of Raw.isList(raw.content) ? raw.content : [raw]) {
        if (!Raw.isTable(content)) throw invalid("<< takes an alias of a map, as in <<: *defaults", line)
        for (const [inherited, at] of content) if (!merged.has(inherited)) merged.set(inherited, at)
      }
    }
    return merged.size === 0 ? own : new Map([...merged, ...own])
  }

  const contentOf = (node: unknown, line: number, depth: number): Raw.Raw => {
    if (Yaml.isMap(node)) return { content: table(node, depth), line }
    if (Yaml.isSeq(node)) {
      const lineOf = (item: unknown): number => (Yaml.isNode(item) ? lineAt(item.range?.[0]) : line)
      return { content: node.items.map((item) => convert(item, lineOf(item), depth + 1)), line }
    }
    if (!Yaml.isScalar(node)) return { content: null, line }
    const content = String(node.value)
    characters += content.length
    const unquoted = node.type === "PLAIN" && node.tag === undefined
    if (unquoted && content === "" && node.anchor) throw invalid(`a leading & is an anchor, so ${quote}`, line)
    // An indented `key:value` would be folded into the value above it, where a secret would show.
    if (unquoted && /\n[ \t]*[a-z_]+:(?!\/\/)/i.test(text.slice(node.range?.[0], node.range?.[1])))
      throw invalid("the value runs on into a line that looks like a key, so check its indentation and colon", line)
    if (unquoted && /^(~|null|Null|NULL|)$/.test(content)) {
      const at = node.range?.[0] ?? 0
      const isCut = content === "" && /^[ \t]*#\S*[^\s#]/.test(text.slice(at, at + 80))
      return { content: null, line, unquoted, doubt: isCut ? Syntax.cutShort : undefined }
    }
    const expands = unquoted || node.type === "QUOTE_DOUBLE"
    return {
      content,
      line,
      unquoted,
      doubt: Syntax.encrypted(content) ?? (expands ? Syntax.unexpanded(content) : undefined)
    }
  }

  const convert = (node: unknown, line: number, depth: number): Raw.Raw => {
    const [nodesBefore, charactersBefore, deepestBefore] = [nodes, characters, deepest]
    if (Yaml.isAlias(node)) {
      const target = anchors.get(node.source)
      if (target === undefined) throw invalid(`a leading * is an alias, and no anchor has this name, so ${quote}`, line)
      nodes += target.nodes
      characters += target.characters
      aliased += target.nodes
      deepest = Math.max(deepest, depth + target.height)
      if (aliased > maxAliased)
        throw Syntax.malformed(`has aliases that expand to more than ${maxAliased} values`, line)
      if (characters > maxText) throw Syntax.malformed("has aliases that expand to more than 16 MiB", line)
      if (deepest > Syntax.maxDepth) throw Syntax.tooDeep(line)
      return { ...target.raw, line }
    }
    nodes++
    deepest = Yaml.isCollection(node) ? depth : depth - 1
    if (deepest > Syntax.maxDepth) throw Syntax.tooDeep(line)
    const raw = contentOf(node, line, depth)
    if (Yaml.isNode(node) && node.anchor)
      anchors.set(node.anchor, {
        raw,
        nodes: nodes - nodesBefore,
        characters: characters - charactersBefore,
        height: deepest - depth
      })
    deepest = Math.max(deepest, deepestBefore)
    return raw
  }
  return convert(document?.contents, 1, 1)
}
