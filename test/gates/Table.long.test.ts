import { oneCli } from "../support/Programs.ts"
import * as ObjectCases from "./ObjectCases.ts"
import * as PropertyCases from "./PropertyCases.ts"
import * as RecordCases from "./RecordCases.ts"

oneCli("gated parts of an object", PropertyCases.cases)
oneCli("gated objects", ObjectCases.cases)
oneCli("the record of gates", RecordCases.cases)
