import { main, tables } from "./TargetCases.ts"

main(undefined)
tables()
