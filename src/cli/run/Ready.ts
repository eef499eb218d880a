/** The ready declarations of wrappers, in `config-schemas/wrappers`. */
import { extname, join } from "node:path"
import { fileURLToPath } from "node:url"

/** Who publishes each. OpenTofu's registry also has HashiCorp's providers under `opentofu`. */
const publishers = new Map<string, ReadonlyArray<string>>([
  ...["aws", "azuread", "helm", "kubernetes", "vault"].map((type) => [type, ["hashicorp", "opentofu"]] as const),
  ["postgresql", ["cyrilgdn", "hashicorp"]]
])

export const names: ReadonlyArray<string> = [...publishers.keys()]

/** Whether the provider at HOST/NAMESPACE/TYPE has one. The same type from another publisher is another program. */
export const covers = (address: string): boolean => {
  const [, namespace = "", type = ""] = address.split("/")
  return publishers.get(type)?.includes(namespace) ?? false
}

const self = fileURLToPath(import.meta.url)

/** The module whose default export is the wrapper. */
export const entry = (name: string): string => join(self, `../../../../config-schemas/wrappers/${name}${extname(self)}`)
