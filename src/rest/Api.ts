/** What `Rest.client` builds: for each API version, the requests that handlers make. `client/Requests.ts` has the code. */
import type * as Duration from "effect/Duration"
import type * as Effect from "effect/Effect"
import type * as Redacted from "effect/Redacted"
import type * as Schema from "effect/Schema"
import type { RestError } from "./RestError.ts"

/** The segments of a path, as plain text. Each stays one segment, and "", "." and ".." are refused. */
export type Path = ReadonlyArray<string>

export type Json = Readonly<Record<string, unknown>>

export type Headers = Readonly<Record<string, string | Redacted.Redacted<string>>>

/** A property's name, or a path of them. */
type Place = string | ReadonlyArray<string>

/** Where a page has its items, and the way to the next page. Unless one is given, that is the `Link` header. */
export interface Paging {
  /** Not needed if a page is an array, or has only one. */
  readonly items?: Place
  /** The service leaves the items out where there are none. */
  readonly omitsEmpty?: boolean
  /** A link to the next page. */
  readonly link?: Place
  /** A value that asks for the next page when it is sent as `parameter`: in the page, in a header or in its last item. */
  readonly cursor?: { readonly parameter: string } & (
    | { readonly at: Place }
    | { readonly header: string }
    | { readonly ofLast: Place }
  )
  /** The parameter for a page's number, which starts at 1 unless `first` is given. */
  readonly page?: { readonly parameter: string; readonly first?: number }
  /** The parameter for how many items to pass over. */
  readonly offset?: { readonly parameter: string }
  /** Sent with each list, such as the size of a page. */
  readonly parameters?: Readonly<Record<string, string>>
  /** The number of all items, if it is not under a usual name. False if what is there counts something else. */
  readonly total?: Place | false
}

/** A reply, read whole. */
export interface Reply {
  readonly status: number
  /** By their names in lower case. */
  readonly headers: Readonly<Record<string, string | undefined>>
  /** Undefined if the body is empty or is not JSON. An integer that a double cannot hold is a `bigint`. */
  readonly json: unknown
  /** The body, if it is not JSON. */
  readonly text: string
  /** Of the request that it answers, against which a relative link is read. */
  readonly url: string
  /** The path at which a redirect ended, if one was followed. */
  readonly moved?: Path | undefined
  /** @internal The whole body that it came in, JSON or not. */
  readonly source: string
}

/** What a read asks for. The client's `query` option turns `select` and `where` into the service's own parameters. */
export interface Query {
  /** The only properties that are needed. */
  readonly select?: ReadonlyArray<string> | undefined
  /** Properties, and the text that each must equal. */
  readonly where?: Readonly<Record<string, string>> | undefined
  /** Query parameters, sent as they are. */
  readonly parameters?: Readonly<Record<string, string>> | undefined
  readonly headers?: Headers | undefined
  /** Where the object is listed, if not just above its path. It is asked when a 404 may be a gateway's. */
  readonly collection?: Path | undefined
  /** @internal For each segment of the path, whether it names an object. */
  readonly ids?: ReadonlyArray<boolean> | undefined
  /** For a list: in place of the client's. */
  readonly paging?: Paging | undefined
  /** @internal What tells a list's items apart. */
  readonly key?: (item: unknown) => string | undefined
}

/** Any request to a path. */
export interface Request {
  readonly method: string
  readonly path: Path
  readonly query?: Query | undefined
  readonly headers?: Headers | undefined
  /** Sent as JSON, with its secrets unwrapped. */
  readonly body?: object | undefined
  /** For one attempt, in place of the client's. */
  readonly timeout?: Duration.Input | undefined
  /** Whether it is sent again when its outcome is open. All but a POST are, unless given. */
  readonly repeatable?: boolean | undefined
  /** Properties whose values are hidden where an error echoes them. */
  readonly sensitive?: ReadonlyArray<string> | undefined
  /** For a write that makes an object: its id. A failure that leaves the outcome open then says how to import it. */
  readonly creates?: (reply: Reply) => string | undefined
}

type Call<A> = Effect.Effect<A, RestError>

/** Some of a list's items. */
export interface Page<A> {
  readonly items: ReadonlyArray<A>
  /** Reads the next page. It is undefined once the list is whole, and fails if that cannot be. */
  readonly next: Call<Page<A>> | undefined
}

/** One version of a service's API. Each request signs in, keeps to the rate limit, and is retried where that is safe. */
export interface Api {
  /** Null only if the service says that the object is gone. */
  get<A>(path: Path, schema: Schema.Decoder<A>, query?: Query): Call<A | null>
  /** `get` with the whole reply, which may be empty. */
  find(path: Path, query?: Query): Call<Reply | null>
  /** The first page of a list, with the way to the rest. */
  page<A>(path: Path, schema: Schema.Decoder<A>, query?: Query): Call<Page<A>>
  /** The items of every page, each once. */
  list<A>(path: Path, schema: Schema.Decoder<A>, query?: Query): Call<ReadonlyArray<A>>
  /** Sent again only if the service surely did not act on it. */
  post<A>(path: Path, body: object, schema: Schema.Decoder<A>): Call<A>
  put(path: Path, body: object): Call<void>
  patch(path: Path, body: object): Call<void>
  /** An object that is already gone is a success. */
  delete(path: Path): Call<void>
  /** Any reply but a success is an error, a 404 too. */
  request(request: Request): Call<Reply>
  /** Runs `work` when no other work of this client, on any version, holds `key`. */
  lock<A, E, R>(key: string, work: Effect.Effect<A, E, R>): Effect.Effect<A, E, R>
  /** @internal Reads a path, or a link in the reply `after`, with growing pauses until `isDone`. Null is gone. */
  poll(
    at: Path | string,
    isDone: (json: unknown, reply: Reply | null) => boolean,
    after?: Reply,
    query?: Query
  ): Call<void>
}

/** The versions of one service: `stable`, and one for each gate under the gate's name. */
export type Client<Version extends string = "stable"> = { readonly [V in Version]: Api }
