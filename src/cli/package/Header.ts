/** Reads an executable's platform from its ELF, Mach-O or PE header, in the CLIs' spelling: `linux_amd64`. */

const machines: Readonly<Record<"linux" | "darwin" | "windows", Readonly<Record<number, string>>>> = {
  linux: { 62: "amd64", 183: "arm64" },
  darwin: { 16777223: "amd64", 16777228: "arm64" },
  windows: { 34404: "amd64", 43620: "arm64" }
}

export const platforms: ReadonlyArray<string> = Object.entries(machines).flatMap(([os, archs]) =>
  Object.values(archs).map((arch) => `${os}_${arch}`)
)

export const host: string = `${process.platform.replace("win32", "windows")}_${process.arch.replace("x64", "amd64")}`

/**
 * The platform of each program in a file: none if it is no executable, and several in a universal one for macOS. One that
 * cannot be packaged is undefined.
 */
export const platformsIn = (bytes: Buffer): ReadonlyArray<string | undefined> => {
  const one = (os: keyof typeof machines, machine: number): ReadonlyArray<string | undefined> => {
    const arch = machines[os][machine]
    return [arch && `${os}_${arch}`]
  }
  if (bytes.length < 64) return []
  const magic = bytes.readUInt32BE(0)
  if (magic === 0x7f454c46) {
    const isLinux = bytes[7] === 0 || bytes[7] === 3
    return isLinux ? one("linux", bytes.readUInt16LE(18)) : [undefined]
  }
  if (magic === 0xcffaedfe) return one("darwin", bytes.readUInt32LE(4))
  if (magic === 0xcafebabe && bytes.readUInt32BE(4) <= 2)
    return [8, 28].slice(0, bytes.readUInt32BE(4)).flatMap((at) => one("darwin", bytes.readUInt32BE(at)))
  const pe = bytes.readUInt32LE(60)
  const isPe = magic >>> 16 === 0x4d5a && pe + 6 <= bytes.length && bytes.readUInt32BE(pe) === 0x50450000
  return isPe ? one("windows", bytes.readUInt16LE(pe + 4)) : []
}
