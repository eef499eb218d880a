/** The places that `ProviderConfig.make` can be told to look in, after the provider block and the environment. */
export { files } from "./sources/ConfigFiles.ts"
export { make } from "./sources/Custom.ts"
export { dotenv } from "./sources/Dotenv.ts"
export type { Source } from "./sources/Loader.ts"
