/** An author's unannotated config is declarable, even where its fields come from another file. */
import { ProviderConfig } from "plansafe"
import azuread, { fields as azureadFields, options } from "plansafe/config-schemas/azuread"
import { later, ref } from "plansafe/testing"
import { fields, shapes } from "./Settings.ts"

export * from "plansafe/server"

export const config = ProviderConfig.make(fields)
export const narrowed = ProviderConfig.make(azureadFields, { ...options, unsupported: ["azure_cli"] })
export const configured = azuread.configure()
export const prepared = config.prepare()
export const markers = [later("a"), ref("acme_site.docs.id")]
export const others = { shapes, azuread }
