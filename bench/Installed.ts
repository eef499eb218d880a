/** plansafe as an author has it: compiled, and in a project's `node_modules`. */
import { execFileSync } from "node:child_process"
import { cpSync, mkdirSync, mkdtempSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { type Programs, root } from "./Programs.ts"

export interface Installed {
  /** The script of the `plansafe` command. */
  readonly command: string
  /** A new, empty folder from which `plansafe` and `effect` can be imported. */
  project(): string
}

export const tsc: string = join(root, "node_modules/.bin/tsc")

const sources = ["package.json", "tsconfig.json", "tsconfig.build.json", "src", "config-schemas"]

/** The working tree, or else a commit. Its dependencies are the repository's own. */
export const install = (programs: Programs, commit?: string): Installed => {
  const modules = programs.built(`installed ${commit ?? "now"}`, (into) => {
    symlinkSync(join(root, "node_modules"), join(into, "node_modules"))
    const cwd = join(into, "projects/node_modules/plansafe")
    mkdirSync(cwd, { recursive: true })
    if (commit === undefined) for (const path of sources) cpSync(join(root, path), join(cwd, path), { recursive: true })
    else {
      const input = execFileSync("git", ["archive", commit, ...sources], { cwd: root, maxBuffer: 2 ** 28 })
      execFileSync("tar", ["-x"], { cwd, input })
    }
    execFileSync(tsc, ["-p", "tsconfig.build.json"], { cwd })
    return join(cwd, "..")
  })
  return {
    command: join(modules, "plansafe/dist/src/cli/main.js"),
    project: () => mkdtempSync(join(modules, "../project-"))
  }
}
