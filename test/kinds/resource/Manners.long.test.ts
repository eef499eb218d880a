import { describe } from "vitest"
import { oneCli } from "../../support/Programs.ts"
import * as AbsenceCases from "./AbsenceCases.ts"
import * as EqualityCases from "./EqualityCases.ts"
import * as UnreadCases from "./UnreadCases.ts"

oneCli("unread", UnreadCases.cases)
oneCli("keys that a read leaves out", AbsenceCases.cases)
oneCli("equality", EqualityCases.cases)

describe("in process", () => {
  describe("unread", () => UnreadCases.cases(undefined))
  describe("keys that a read leaves out", () => AbsenceCases.cases(undefined))
  describe("equality", () => EqualityCases.cases(undefined))
})
