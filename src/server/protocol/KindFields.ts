/**
 * Where each kind of type is listed in the two replies that list them all. A new row in
 * `provider/Kinds.ts` does not compile until it has its field numbers here.
 */
import type * as Kinds from "../../provider/Kinds.ts"

export const kindFields: Readonly<
  Record<Kinds.Key, { readonly GetMetadata: number; readonly GetProviderSchema: number }>
> = {
  resources: { GetMetadata: 4, GetProviderSchema: 2 },
  dataSources: { GetMetadata: 3, GetProviderSchema: 3 },
  functions: { GetMetadata: 5, GetProviderSchema: 7 },
  ephemeralResources: { GetMetadata: 6, GetProviderSchema: 8 },
  listResources: { GetMetadata: 7, GetProviderSchema: 9 },
  // As the Go providers send it. Terraform's protocol 5 has 8 in GetMetadata, which it never calls.
  actions: { GetMetadata: 9, GetProviderSchema: 11 }
}
