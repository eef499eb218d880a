import { oneCli } from "../../support/Programs.ts"
import { cases } from "./ElementCases.ts"

oneCli("elements", cases)
