/**
 * The entry point `plansafe/server`. It is apart from `plansafe`, so that declaring a provider loads no gRPC.
 */
export { serve } from "./plugin/Serve.ts"
