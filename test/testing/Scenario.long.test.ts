import { oneCli } from "../support/Programs.ts"
import { cases } from "./ScenarioCases.ts"

oneCli("a scenario", cases)
