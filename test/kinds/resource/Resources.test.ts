import { describe } from "vitest"
import * as Examples from "./Examples.ts"
import * as FaultCases from "./FaultCases.ts"
import * as ImportCases from "./ImportCases.ts"
import * as PlanningCases from "./PlanningCases.ts"
import * as StateCases from "./StateCases.ts"
import * as ValueCases from "./ValueCases.ts"

describe("plans and results", () => Examples.run(undefined, { ...PlanningCases.examples, ...ValueCases.examples }))
describe("faults", () => FaultCases.cases(undefined))
describe("import", () => ImportCases.cases(undefined))
describe("stored state", () => StateCases.cases(undefined))
