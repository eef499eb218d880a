/**
 * A service in memory, with a stable and a beta API over the same objects. Providers reach it only through `request`,
 * whose bodies are plain JSON. It is honest, except where it is told to expect a fault.
 */
import type { Dice } from "../generated/Dice.ts"
import { type Design, type Tree, usesBeta } from "./Design.ts"
import * as Faults from "./Faults.ts"
import * as Trees from "./Trees.ts"

export interface Request {
  readonly host: string
  readonly version: "stable" | "beta"
  /** A GET without an id lists the objects. */
  readonly method: "POST" | "GET" | "PATCH" | "DELETE"
  readonly id?: string | undefined
  /** `file` in it is the upload that digests are made of. */
  readonly body?: Tree | undefined
  readonly ifMatch?: string | undefined
}

export interface Response {
  readonly status: number
  /** A string is not JSON. */
  readonly body?: Tree | ReadonlyArray<Tree> | string | undefined
  readonly headers?: Readonly<Record<string, string>>
}

export interface Stored {
  readonly host: string
  readonly tree: Tree
  readonly visibleAt: number
  readonly etag: string
  /** Whether only the beta API knows it. */
  readonly moved: boolean
}

/** The service's own word that an object is gone. */
export const noSuchObject = "NoSuchObject"

export class Service {
  /** By id, on every host. An entry is replaced and never changed, so a copy of the map is a snapshot. */
  readonly objects: Map<string, Stored> = new Map()
  /** The tokens that a reply has carried. */
  readonly shown: Set<unknown> = new Set()
  /** The undeclared values that someone has since changed. */
  readonly superseded: Set<unknown> = new Set()
  /** Since the last `expect`, each with the fault that it met. */
  requests: Array<Request & { readonly met: Faults.Kind | undefined }> = []
  readonly #design: Design
  readonly #dice: Dice
  readonly #now: () => number
  #fault: Faults.Fault | undefined
  #jobs: Array<{ readonly due: number; run(): void }> = []
  #serial = 0

  constructor(design: Design, dice: Dice, now: () => number) {
    this.#design = design
    this.#dice = dice
    this.#now = now
  }

  /** Starts counting requests anew. */
  expect(fault?: Faults.Fault): void {
    this.requests = []
    this.#fault = fault
  }

  /** Does the work that was accepted for later, if it is due by then. */
  finishJobs(by = Infinity): void {
    const due = this.#jobs.filter((job) => job.due <= by)
    this.#jobs = this.#jobs.filter((job) => job.due > by)
    for (const job of due) job.run()
  }

  request(request: Request): Response {
    this.finishJobs(this.#now())
    const fault = this.#fault && this.requests.length >= this.#fault.at ? this.#fault : undefined
    const made = new Set<unknown>()
    let faulty: Response | undefined
    try {
      faulty = fault && Faults.kinds[fault.kind](this.#occasion(request, fault, made))
      const response = faulty ?? this.#act(request, made)
      const text = made.size > 0 ? JSON.stringify(response) : ""
      for (const token of made) if (text.includes(`"${token}"`)) this.shown.add(token)
      return response
    } catch (error) {
      if (error instanceof Trees.BadRequest) return { status: 400, body: Faults.error("BadRequest", error.message) }
      throw error
    } finally {
      this.requests.push({ ...request, met: faulty && fault?.kind })
      if (faulty && !fault?.lasting) this.#fault = undefined
    }
  }

  /** What someone does by hand: makes an object, or with an id rewrites one, gated members and all. Gives its id. */
  byHand(host: string, body: Tree, id = ""): string {
    const old = this.objects.get(id)
    const tree = Trees.write(this.#design.shape, old?.tree, body, this.#writing(body, new Set(), "hand"))
    this.#store(host, { ...tree, file: body.file }, old, 0)
    return String(tree.id)
  }

  #writing({ file }: Tree, made: Set<unknown>, by: Trees.Writing["by"]): Trees.Writing {
    return { design: this.#design, file, made, by, serial: () => ++this.#serial }
  }

  #store(host: string, tree: Tree, old: Stored | undefined, visibleAt: number): void {
    const { shape, manners } = this.#design
    const moved = manners.unmixed && (old?.moved || usesBeta(shape, tree))
    const etag = `"${++this.#serial}"`
    this.objects.set(String(tree.id), { host, tree, visibleAt: old?.visibleAt ?? visibleAt, etag, moved })
  }

  #find({ host, version }: Request, id = ""): Stored | undefined {
    const found = this.objects.get(id)
    return found?.host === host && this.#now() >= found.visibleAt && (version === "beta" || !found.moved)
      ? found
      : undefined
  }

  #view({ version }: Request, tree: Tree, made: ReadonlySet<unknown> = new Set()): Tree {
    const design = this.#design
    return Trees.show(design.shape, tree, { design, dice: this.#dice, beta: version === "beta", made })
  }

  #written({ version, body = {} }: Request, old: Stored | undefined, made: Set<unknown>): Tree {
    const { shape, manners } = this.#design
    return old && version === "beta" && !manners.unmixed
      ? Trees.writeGated(shape, old.tree, body)
      : { ...Trees.write(shape, old?.tree, body, this.#writing(body, made, version)), file: body.file }
  }

  #act(request: Request, made: Set<unknown>, instead?: Tree): Response {
    const { host, method, id, ifMatch } = request
    const { manners } = this.#design
    if (method === "GET" && id === undefined) {
      const found = [...this.objects.keys()].flatMap((one) => this.#find(request, one) ?? [])
      return { status: 200, body: found.map(({ tree }) => this.#view(request, tree)) }
    }
    const old = this.#find(request, id)
    if (method !== "POST" && !old) return { status: 404, body: Faults.error(noSuchObject, `There is no ${id}.`) }
    if (ifMatch !== undefined && ifMatch !== old?.etag)
      return { status: 412, body: Faults.error("Changed", "The object has changed.") }
    const show = (tree: Tree): Response => ({
      status: 200,
      body: this.#view(request, tree, made),
      headers: manners.etags ? { etag: this.objects.get(String(tree.id))?.etag ?? "" } : {}
    })
    if (old && method === "GET") return show(old.tree)
    if (method === "DELETE") {
      this.objects.delete(id ?? "")
      return { status: 204 }
    }
    const tree = instead ?? this.#written(request, old, made)
    this.#store(host, tree, old, this.#now() + manners.lag)
    if (!manners.silent) return show(tree)
    return old ? { status: 204 } : { status: 200, body: { id: tree.id } }
  }

  #occasion(request: Request, { variant }: Faults.Fault, made: Set<unknown>): Faults.Occasion {
    const old = this.#find(request, request.id)
    const writes = request.method === "POST" || (request.method === "PATCH" && old !== undefined)
    return {
      design: this.#design,
      request,
      pick: (choices) => choices[variant % choices.length],
      old: old?.tree,
      next: () => (writes ? this.#written(request, old, made) : undefined),
      act: (instead) => this.#act(request, made, instead),
      view: (tree) => this.#view(request, tree, made),
      later: (run) => this.#jobs.push({ due: this.#now() + 1500, run }),
      supersede: (name) => {
        if (!old) return
        this.superseded.add(old.tree[name])
        this.#store(old.host, { ...old.tree, [name]: `@edited${++this.#serial}` }, old, 0)
      }
    }
  }
}
