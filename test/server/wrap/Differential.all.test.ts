import { suite } from "./differential/Suite.ts"

const from = (first: number, count: number) => Array.from({ length: count }, (_, index) => first + index)

suite(10, { postgresql: from(100, 50), vault: from(200, 25), kubernetes: from(300, 25) })
