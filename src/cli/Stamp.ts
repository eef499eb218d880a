import { statSync } from "node:fs"

/** The path, and then a line that changes whenever the file may have. It costs no reading, and no program can set it. */
export const stamp = (path: string): string => {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
  return `${path}\n${stats ? [stats.dev, stats.ino, stats.size, stats.ctimeNs].join(" ") : ""}`
}
