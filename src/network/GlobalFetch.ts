/** The global `fetch` of a served provider, which an SDK is likely to use. It loads before the handshake, so it imports nothing. */

type Check = (...request: Parameters<typeof fetch>) => void

let check: Check = () => {}

/** Call it before the provider's modules load, since an SDK may keep the `fetch` that it finds then. */
export const intercept = (): void => {
  const send = globalThis.fetch
  globalThis.fetch = async (input, init) => {
    check(input, init)
    return send(input, init)
  }
}

/** From now on, a request is not sent if `given` throws for it. */
export const obey = (given: Check): void => {
  check = given
}
