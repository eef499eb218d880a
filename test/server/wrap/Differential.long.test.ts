import { suite } from "./differential/Suite.ts"

suite(5, { postgresql: [1, 2, 3, 4, 5, 6], vault: [7, 8, 9], kubernetes: [10, 11, 12] })
