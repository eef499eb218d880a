import { expect, test } from "vitest"
import * as ChildProcess from "../../../src/server/plugin/ChildProcess.ts"
import { protocols } from "../../../src/server/protocol/Protocol.ts"

const chatter = Array.from({ length: 20 }, (_, index) => `line ${index}`)

/** The lines that the crash report quotes, of a child that prints `lines` and exits. */
const quoted = async (lines: ReadonlyArray<string>) => {
  const args = ["--eval", `console.error(${JSON.stringify(lines.join("\n"))}); process.exitCode = 1`]
  const child = ChildProcess.launch({ executable: process.execPath, args, protocols, env: {}, log: () => {} })
  const message = await child.protocol().then(String, (crash) => crash.message)
  return message.split("\n").slice(2)
}

test("a crash report quotes the child's last words, without its log", async () => {
  expect(await quoted([...chatter, "No licence.", "[DEBUG] leaving"])).toEqual([...chatter.slice(9), "No licence."])
})

test("of a panic it quotes the start", async () => {
  expect(await quoted([...chatter, "panic: nil map", ...chatter])).toEqual(["panic: nil map", ...chatter.slice(0, 11)])
})
