/** What is not generated, because the library does not handle it yet. TRUTH_WITHOUT gives another list. */
const pending: ReadonlyArray<string> = ["single"]

const off = new Set(process.env.TRUTH_WITHOUT?.split(",") ?? pending)

export const on = (name: string): boolean => !off.has(name)
