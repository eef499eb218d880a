import { describe } from "vitest"
import { oneCli } from "../../support/Programs.ts"
import * as EqualityCases from "./EqualityCases.ts"
import * as StrictCases from "./StrictCases.ts"
import * as UnreadCases from "./UnreadCases.ts"

oneCli("unread", UnreadCases.cases)
oneCli("keys that a read leaves out", StrictCases.cases)
oneCli("equality", EqualityCases.cases)

describe("in process", () => {
  describe("unread", () => UnreadCases.cases(undefined))
  describe("keys that a read leaves out", () => StrictCases.cases(undefined))
  describe("equality", () => EqualityCases.cases(undefined))
})
