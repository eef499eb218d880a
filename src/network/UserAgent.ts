/** The `User-Agent` of a request, in the form that Go's plugin SDK gives it, so that a service reads both alike. */
import { libraryVersion, type Release } from "../config/Release.ts"

/**
 * Leaves out what is not known, as outside a provider. OpenTofu is called Terraform too, since the protocol does not
 * tell them apart. `appended` is `TF_APPEND_USER_AGENT`, where a stray character must not fail every request.
 */
export const of = (release: Release | undefined, appended: string | undefined): string =>
  [
    release?.cliVersion && `Terraform/${release.cliVersion} (+https://www.terraform.io)`,
    `plansafe/${libraryVersion}`,
    release && `terraform-provider-${release.name}${release.version ? `/${release.version}` : ""}`,
    appended?.trim()
  ]
    .filter(Boolean)
    .join(" ")
    .replace(/\s+/g, " ")
    .replace(/[^ -~]/gu, "?")
