/**
 * The name of the `node:diagnostics_channel` on which each call's gRPC path is published as it arrives. A built provider
 * listens, to learn when its cache of compiled code lacks a call. This has nothing to do with Terraform's diagnostics.
 */
export const callChannel = "plansafe:call"
