/** The refusals that a situation calls for, and what an operator does about each. Any other refusal is a fault. */
import { isDeepStrictEqual } from "node:util"
import { secretMark, type Tree, usesBeta } from "./Design.ts"
import * as Edits from "./Edits.ts"
import { type Attempt, hasMoved, type World } from "./Steps.ts"

export interface WayOut {
  readonly does: string
  readonly config: Tree
  readonly open: boolean
}

/** `state` is from before the apply. Behind a closed gate, a provider cannot tell whether its gated values are still there. */
export const find = (
  world: World,
  { atPlan: { open }, body, replace }: Attempt,
  state: ReadonlyArray<Tree>,
  errors: string
): WayOut | undefined => {
  const { design, service, config } = world
  const [stored] = service.objects.values()
  if (!stored) return undefined
  const { tree } = stored
  // A PUT replaces the object, and a PATCH the elements of a collection.
  const erases = design.wire?.updateWith === "PUT" ? /would erase/ : /would erase (\S+\.\S+|its \S+ values):/
  const isGated = world.mayHoldGated || [tree, ...state].some((one) => usesBeta(design.shape, one))
  if (!open && (hasMoved(world) || (erases.test(errors) && isGated)) && /beta/.test(errors))
    return { does: "opens the gate", config, open: true }
  // A provider is not told of `-replace`, so it can only refuse the delete.
  const refusal = replace ? /old object was not deleted|deleted to be replaced/ : /deleted to be replaced/
  if (!open && !isDeepStrictEqual(body, config) && refusal.test(errors))
    return { does: "first applies what the unknown values wait for", config, open }
  if (tree.id !== world.imported) return undefined
  if (erases.test(errors) && /would erase \S*password/.test(errors)) {
    const own = "password" in config ? { password: config.password ?? tree.password } : {}
    return {
      does: "sets the passwords",
      config: Edits.withSecrets(design.shape, { ...config, ...own }, (ours) => ours ?? `${secretMark}x`),
      open
    }
  }
  const offered = /ignore_validation = (\["image[^\]]*\])/.exec(errors)?.[1]
  if (!offered) return undefined
  return config.image === tree.image
    ? { does: "vouches for the image", config: { ...config, ignore_validation: JSON.parse(offered) }, open }
    : { does: "corrects the image", config: { ...config, image: tree.image }, open }
}
