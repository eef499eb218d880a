/** What the operator and the world around do before each plan of a case, and what stands in the way of its apply. */
import type { Dice } from "../generated/Dice.ts"
import * as Design from "./Design.ts"
import * as Edits from "./Edits.ts"
import type * as Faults from "./Faults.ts"
import type { Service } from "./Service.ts"

type Tree = Design.Tree

/** The settings that a saved plan does not hold. */
export interface Settings {
  readonly open: boolean
  readonly waived: boolean
  readonly host: string
  /** Whether `accept_target_change` names the host. */
  readonly accepted: boolean
}

/** One plan, and the apply of it. */
export interface Attempt {
  /** With `later` values. Undefined takes the resource out of the configuration. */
  readonly body: Tree | undefined
  readonly importId: string | undefined
  readonly replace: boolean
  readonly atPlan: Settings
  readonly atApply: Settings
  /** The setting that is unknown at the plan. */
  readonly unknown?: "host" | "gate"
  /** The member that someone changes between the plan and the apply. */
  readonly meddled?: string
  /** Whether someone makes an object of the same name between the plan and the apply. */
  readonly taken?: boolean
  readonly planFault?: Faults.Fault | undefined
  readonly applyFault?: Faults.Fault
}

/** What the steps of a case read and change. */
export interface World {
  readonly dice: Dice
  readonly design: Design.Design
  readonly service: Service
  readonly host: string
  /**
   * Whether no other case shares its provider. An unknown setting makes every object depend on one resource, and a CLI
   * then lets one's failure hold up the rest.
   */
  readonly alone: boolean
  config: Tree
  /** The content of the local file that the hook reads. */
  file: string
  /** The id of the object that was last made by hand. */
  imported: string | undefined
  /** The unread values that the imported object has, and that its configuration has not had yet. */
  readonly unmanaged: Map<string, unknown>
  /** Whether a provider has written the gated value that has a default. Until then it has no reason to ask beta. */
  gradeWritten: boolean
  /** Whether the object has been applied with a gated value, even one that the service already had by default. */
  usedBeta: boolean
  /** Whether it has had a gated value since a provider could last look. It may have lost that unseen. */
  mayHoldGated: boolean
}

/** Whether the object is of an unmixed type and has moved, so that nothing may ask for it while the gate is closed. */
export const hasMoved = ({ design, service, usedBeta }: World): boolean =>
  [...service.objects.values()].some(({ moved }) => moved || (design.manners.unmixed && usedBeta))

/** A change in the console. Nothing could notice one to an unread value, or to a gated one that is not managed. */
const drift = (world: World, id: string, tree: Tree, log: Array<string>): void => {
  const { dice, design, service, host } = world
  const did: Array<string> = []
  const unseen: ReadonlyArray<Design.Role> = ["secret", "initial", "writeOnly", "version"]
  const limits: Edits.Limits = {
    mayChange: (role, now) =>
      role === "gatedDefault"
        ? world.gradeWritten
        : role === "gated" || role === "gatedValue"
          ? Design.needsBeta({ role }, now || null)
          : !unseen.includes(role),
    mayReorder: (collection) => Design.isOrdered(collection) || collection.kind === "set",
    inserted: (collection, element) =>
      Edits.without(collection, element, (member, value) => member.role === "secret" || Design.needsBeta(member, value))
  }
  const changed = Edits.edit(dice, design.shape, tree, limits, did)
  service.byHand(host, dice.percent(15) ? { ...changed, file: "tampered" } : changed, id)
  log.push(...did.map((one) => `drift: ${one}`))
}

/** Makes the object by hand. Its configuration leaves out some of what no read shows, as an operator's would. */
const makeByHand = (world: World, open: boolean): string => {
  const { dice, design, service, host, unmanaged, config, file } = world
  service.objects.clear()
  unmanaged.clear()
  world.gradeWritten = false
  world.usedBeta = false
  const tree = { ...(open ? config : Edits.without(design.shape, config)), file }
  // An `update` that sends its whole input erases what the configuration lacks, and no library can stop it.
  for (const name of design.sendsAll && !design.wire ? [] : ["password", "image"]) {
    if (!config[name] || !dice.percent(50)) continue
    unmanaged.set(name, config[name])
    world.config = { ...world.config, [name]: null }
  }
  return service.byHand(host, config.grade === Design.defaults.string ? { ...tree, grade: null } : tree)
}

const fault = (dice: Dice, kinds: ReadonlyArray<Faults.Kind>, at: number): Faults.Fault => {
  const kind = dice.pick(kinds)
  return { kind, at, lasting: dice.percent(40) || kind === "withdrawn", variant: dice.below(1000) }
}

const described = ({ kind, at, lasting }: Faults.Fault): string =>
  `${lasting ? "lasting " : ""}${kind} from request ${at}`

export const next = (world: World, number: number, log: Array<string>): Attempt => {
  const { dice, design, service, host } = world
  const { shape } = design
  const [existing] = service.objects
  const chance = (percent: number, event: string): boolean => {
    const happens = dice.percent(percent)
    if (happens) log.push(event)
    return happens
  }
  const open = !chance(12, "gate closed")
  /** Whether a refresh may ask for the object. */
  const reachable = open || !hasMoved(world)
  let importId: string | undefined
  let present = existing !== undefined
  let untouched = false
  // Where the name is the address, the delete of the object in state would hit the new one.
  if (chance(existing ? (design.wire?.byName || !reachable ? 0 : 5) : 15, "made by hand, and imported")) {
    importId = makeByHand(world, open)
    world.imported = importId
    present = false
  } else if (existing && reachable && chance(3, "deleted by hand")) {
    service.objects.clear()
    present = false
  } else if (existing && reachable && dice.percent(25)) drift(world, existing[0], existing[1].tree, log)
  else untouched = true

  const limits: Edits.Limits = {
    // An import cannot know what an unread value is, so a configuration that has one must say what is there.
    mayChange: (role) => !importId || (role !== "initial" && role !== "secret"),
    mayReorder: () => true,
    inserted: (_, element) => element
  }
  const unedited = world.config
  for (let count = existing || importId ? dice.pick([0, 1, 1, 1, 2, 3]) : 0; count > 0; count--)
    world.config = Edits.edit(dice, shape, world.config, limits, log)
  // The same goes for an element that was removed and then inserted again.
  if (importId)
    world.config = Edits.withSecrets(shape, world.config, (ours, theirs) => (theirs ? theirs.value : ours), unedited)
  if (existing && chance(12, "renamed")) world.config = { ...world.config, name: `name${number}` }
  if (Design.has(shape, "digest") && chance(30, "the file changes")) world.file = `v${number}`
  const cleared = open && present && chance(8, "every gated value is removed")
  if (!open || cleared) world.config = Edits.without(shape, world.config)
  const removed = present && chance(4, "removed")
  const replace = present && !removed && chance(6, "-replace")
  const body = removed ? undefined : Edits.obscure(dice, shape, world.config, dice.pick([0, 0, 0, 8, 25]), log)

  const atPlan = { open, waived: true, host, accepted: false }
  const elsewhere = { ...atPlan, host: host.replace("home", "other") }
  const moved = { ...elsewhere, accepted: true }
  const inRead: ReadonlyArray<Faults.Kind> = ["refused", "gateway", "withdrawn", "hollow", "stranger", "respelt"]
  const inWrite: ReadonlyArray<Faults.Kind> = ["lost", "job", "drops", "drops", "echoes", "erases", "merges", "raced"]
  const planFault = fault(dice, inRead, dice.pick([0, 0, 1]))
  const applyFault = fault(dice, dice.percent(40) ? inRead : inWrite, dice.pick([0, 0, 0, 1, 1, 2, 3]))
  // A refresh that waits for a setting sees nothing of what was done by hand.
  const blind = untouched && world.alone ? 4 : 0
  const hazards: ReadonlyArray<readonly [number, string, Partial<Attempt>]> = [
    [open && !cleared ? 8 : 40, "the gate flips before the apply", { atApply: { ...atPlan, open: !open } }],
    ["tier" in world.config ? 8 : 0, "the waiver goes before the apply", { atApply: { ...atPlan, waived: false } }],
    [4, "the target moves before the apply", { atApply: elsewhere }],
    [present ? 3 : 0, "an empty target is accepted", { atPlan: moved, atApply: moved }],
    [present ? blind / 2 : 0, "the host is unknown, and moves", { unknown: "host", atApply: elsewhere }],
    [open ? blind / 2 : 0, "the gate is unknown, and closes", { unknown: "gate", atApply: { ...atPlan, open: false } }],
    [blind, `the host is unknown; ${described(applyFault)}`, { unknown: "host", applyFault }],
    [open ? blind : 0, `the gate is unknown; ${described(applyFault)}`, { unknown: "gate", applyFault }],
    [present && "note" in world.config ? 20 : 0, "the note is edited before the apply", { meddled: "note" }],
    [design.wire?.byName && !present && !importId ? 25 : 0, "the name is taken before the apply", { taken: true }],
    [present || importId ? 20 : 0, `in the plan, ${described(planFault)}`, { planFault }],
    [70, `in the apply, ${described(applyFault)}`, { applyFault }]
  ]
  const hazard = hazards.find(([percent, event]) => chance(percent, event))?.[2]
  return { body, importId, replace, atPlan, atApply: atPlan, ...hazard }
}
