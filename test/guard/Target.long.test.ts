import { oneCli } from "../support/Programs.ts"
import { main } from "./TargetCases.ts"

oneCli("the target", main)
