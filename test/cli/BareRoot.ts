/** A root folder with BusyBox and no C library, as the CLIs' own images are, in a network namespace with its own DNS. */
import { spawn } from "node:child_process"
import { once } from "node:events"
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { quote } from "../../src/cli/Shell.ts"
import { scratch } from "../support/Build.ts"
import type { Namespace } from "../support/Namespace.ts"

/** From Debian's busybox-static and musl. */
export const busybox = "/bin/busybox"
export const musl = `/lib/ld-musl-${process.arch === "x64" ? "x86_64" : "aarch64"}.so.1`
const glibcLoader = process.arch === "x64" ? "/lib64/ld-linux-x86-64.so.2" : "/lib/ld-linux-aarch64.so.1"

/** The only name that its DNS knows, as 127.0.0.1. /etc/hosts does not have it. */
export const host = "graph.test"

const resolver = `const socket = require("node:dgram").createSocket("udp4")
process.stdin.on("end", () => process.exit()).resume()
socket.on("message", (query, from) => {
  const end = query.indexOf(0, 12) + 5
  const known = query.toString("latin1", 12, end - 5).toLowerCase() === "\\x05graph\\x04test"
  const answers = known && query.readUInt16BE(end - 4) === 1 ? 1 : 0
  const header = [query[0], query[1], 0x85, known ? 0x80 : 0x83, 0, 1, 0, answers, 0, 0, 0, 0]
  const address = answers ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1] : []
  socket.send(Buffer.from([...header, ...query.subarray(12, end), ...address]), from.port, from.address)
})
socket.bind(53, "127.0.0.1", () => console.log("ready"))`

/**
 * conda-forge's Go programs need glibc's loader, though no library, where their makers' builds are static. So such a program
 * gets a loader that nothing else can find, and the script that this returns. `before` is a line for that script.
 */
export const selfContained = (program: string, before = ""): string => {
  const folder = scratch()
  const [loader, copy, script] = [join(folder, "loader"), join(folder, basename(program)), join(folder, "run")]
  copyFileSync(glibcLoader, loader)
  copyFileSync(program, copy)
  writeFileSync(script, `#!/bin/sh\n${before}\nexec ${quote(loader)} ${quote(copy)} "$@"\n`, { mode: 0o755 })
  return script
}

export interface Options {
  /** What the system's CA file holds. */
  readonly certificates: string
  /** Folders that have the same paths inside. */
  readonly shared: ReadonlyArray<string>
  /** With /proc and musl's loader, and at the path of glibc's a stand-in, as Alpine's libc6-compat has. */
  readonly likeAlpine: boolean
}

export interface BareRoot extends AsyncDisposable {
  /** A script that runs `program` inside, in the current directory, which must be in a shared folder or a workspace. */
  wrap(program: string): string
}

export const make = async (namespace: Namespace, { certificates, shared, likeAlpine }: Options): Promise<BareRoot> => {
  const root = scratch()
  const inside = (path: string): string => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    return join(root, path)
  }
  copyFileSync(busybox, inside("/bin/busybox"))
  for (const applet of ["sh", "env", "rm"]) symlinkSync("busybox", inside(`/bin/${applet}`))
  writeFileSync(inside("/etc/resolv.conf"), "nameserver 127.0.0.1\n")
  writeFileSync(inside("/etc/ssl/certs/ca-certificates.crt"), certificates)
  mkdirSync(inside("/tmp"))
  if (likeAlpine) {
    copyFileSync(musl, inside(musl))
    for (const name of [glibcLoader, "/lib/libc.so.6"]) symlinkSync(musl, inside(name))
    writeFileSync(inside("/etc/nsswitch.conf"), "hosts: files dns\n")
  }
  const dns = spawn(namespace.wrap(process.execPath), ["-e", resolver], { stdio: ["pipe", "pipe", "inherit"] })
  await once(dns.stdout, "data")
  return {
    wrap: (program) => {
      const script = join(scratch(), "enter")
      const folders = ["/dev", ...(likeAlpine ? ["/proc"] : []), ...shared].map(quote).join(" ")
      const enter = `for folder in ${folders} "\${PWD%/*}"; do
          mkdir -p ${quote(root)}"$folder" && mount --rbind "$folder" ${quote(root)}"$folder" || exit
        done
        exec unshare --root ${quote(root)} --wd "$PWD" ${quote(program)} "$@"`
      writeFileSync(script, `#!/bin/sh\nexec unshare --mount sh -c ${quote(enter)} sh "$@"\n`, { mode: 0o755 })
      return namespace.wrap(script)
    },
    [Symbol.asyncDispose]: async () => {
      dns.stdin.end()
      await once(dns, "exit")
    }
  }
}
