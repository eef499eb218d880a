/**
 * The versions of the plugin protocol that are served. The handshake picks one, and nothing slow may load before it, so
 * this file imports nothing. What differs between the versions is written beside the call or the message that differs.
 */

export interface Protocol {
  readonly version: 5 | 6
  /** The name of the gRPC service. */
  readonly service: string
}

/** Best first. */
export const protocols: ReadonlyArray<Protocol> = [
  { version: 6, service: "tfplugin6.Provider" },
  { version: 5, service: "tfplugin5.Provider" }
]
