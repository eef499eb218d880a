import { suite } from "./differential/Suite.ts"

// These seeds give each provider the rare shapes too: no host, a tainted or unrecorded object under an unknown host that
// ends as the other server, drift beside a harmless unknown, an edit under an unknown host, and a saved create elsewhere.
suite(5, {
  postgresql: [1180, 1337, 1196, 1001, 1000, 1003],
  vault: [1636, 2355, 1544],
  kubernetes: [1664, 1063, 1836]
})
