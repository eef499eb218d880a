/** Gives `tofu init` a dummy provider, because it installs even an overridden one, and stops if it cannot. */
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { zipSync } from "fflate"
import * as Header from "../package/Header.ts"
import { mirrorIn } from "./CliConfig.ts"
import * as SourceAddresses from "./SourceAddresses.ts"

/** It must never change, because lock files hold its checksum. */
const program = `#!/bin/sh
echo "This is a placeholder. Run the command through plansafe dev, or install a release with init -upgrade."
exit 1
`

/** A zip, because `init` would only link to a folder. The version is the lowest that the CLIs take. */
export const write = (folder: string, address: string): void => {
  const file = `terraform-provider-${SourceAddresses.typeOf(address)}`
  const zip = zipSync({ [file]: Buffer.from(program) }, { os: 3, attrs: 0o100755 << 16, mtime: "2000-01-01T00:00" })
  for (const host of address.split("/").length === 3 ? [""] : ["registry.terraform.io", "registry.opentofu.org"]) {
    const place = join(mirrorIn(folder), host, address)
    mkdirSync(place, { recursive: true })
    writeFileSync(join(place, `${file}_0.0.1_${Header.host}.zip`), zip)
  }
}
