/** The wrapped azuread example, under a name that `packaged` compiles to bytecode. */
export { default } from "../../examples/azuread-wrapped/provider.ts"
