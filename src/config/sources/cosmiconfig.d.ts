/** Types for the part of cosmiconfig that `Search.ts` imports, which the package does not declare. */
import "cosmiconfig/dist/Explorer.js"

/** The package ships this class without its types. */
declare module "cosmiconfig/dist/Explorer.js" {
  export interface Folder {
    readonly path: string
    readonly isGlobalConfig: boolean
  }
  export class Explorer {
    constructor(options: {
      readonly searchPlaces: ReadonlyArray<string>
      readonly searchStrategy: "global"
      readonly stopDir: string
      readonly transform: () => null
      readonly loaders: Readonly<Record<string, () => null>>
    })
    search(from: string): Promise<unknown>
    getGlobalConfigDir(): string
    getSearchPlacesForDir(folder: Folder): ReadonlyArray<string>
    toCosmiconfigResult(path: string): null
  }
}
