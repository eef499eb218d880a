/** Reads the file in which an author says, for each finding that is to pass, why. */
import { refuse } from "../Description.ts"
import { textOf, valuesOf } from "../DescriptionFiles.ts"
import { isNode, text } from "../readers/Node.ts"

export const read = async (file: string): Promise<ReadonlyMap<string, string>> => {
  const table = valuesOf(await textOf(file), file)[0] ?? {}
  if (!isNode(table)) return refuse(file, 'each exception is a line such as "acme_widget.size: the reason".')
  return new Map(
    Object.entries(table).map(([subject, reason]) => [
      subject,
      text(reason)?.trim() || refuse(file, `the exception for ${subject} has no reason. Write one after the colon.`)
    ])
  )
}
