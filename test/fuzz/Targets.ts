import type { Targets } from "./Target.ts"
import { commands } from "./targets/Commands.ts"
import { descriptions } from "./targets/Descriptions.ts"
import { kinds } from "./targets/Kinds.ts"
import { resources } from "./targets/Resources.ts"
import { settings } from "./targets/Settings.ts"
import { wire } from "./targets/Wire.ts"

export const targets: Targets = { ...wire, ...resources, ...kinds, ...settings, ...commands, ...descriptions }
