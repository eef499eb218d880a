/** Reads OpenAPI 2 (Swagger) and 3. */
import { asBase, type Description, type GroupVersionKind, type Operation, type SignIn } from "../Description.ts"
import { typesOf } from "./Declared.ts"
import { entries, isNode, isPreview, list, type Node, node, nodes, text } from "./Node.ts"
import * as Shapes from "./Shapes.ts"

const methods = ["get", "put", "post", "patch", "delete"]

/** The origin and the path of a server's URL, which may be a path alone. */
const partsOf = (url: string): ReadonlyArray<string | undefined> =>
  /^(?:([a-z]*:?\/\/[^/]*))?([^?#]*)/i.exec(url)?.slice(1) ?? []

const previewVersion = /\/(v\d[\w.]*-?)?(alpha|beta|preview)\d*(\/|$)/i

/**
 * The first server, with the defaults of its variables, or one at the same origin whose path has the version that is
 * wanted. One at another origin may be a sandbox, with other objects.
 */
const serverOf = ({ root, previews }: Shapes.Source): string => {
  if (root.swagger !== undefined) {
    const schemes = list(root.schemes)
    const scheme = schemes.includes("http") && !schemes.includes("https") ? "http" : "https"
    return `${text(root.host) ? `${scheme}://${root.host}` : ""}${text(root.basePath) ?? ""}`
  }
  const urls = nodes(root.servers).map(({ url, variables }) =>
    (text(url) ?? "").replace(/\{([^{}]*)\}/g, (hole, name) => text(node(node(variables)[name]).default) ?? hole)
  )
  const [usual = ""] = urls
  const isWanted = ([origin, path = ""]: ReturnType<typeof partsOf>) =>
    origin === partsOf(usual)[0] && previewVersion.test(path) === previews
  return urls.find((url) => isWanted(partsOf(url))) ?? usual
}

const signInOf = (root: Node): SignIn | undefined => {
  const ways = entries(root.securityDefinitions ?? node(root.components).securitySchemes).flatMap(
    ([, way]): ReadonlyArray<SignIn> => {
      const [scheme, header] = [text(way.scheme)?.toLowerCase() ?? way.type, text(way.name) ?? ""]
      if (scheme === "basic") return [{ scheme }]
      if (way.type !== "apiKey" || header.toLowerCase() === "authorization") return [{ scheme: "bearer" }]
      return way.in === "header" ? [{ scheme: "header", header }] : []
    }
  )
  return ["bearer", "header", "basic"].flatMap((scheme) => ways.filter((way) => way.scheme === scheme))[0]
}

const kubernetesOf = (operation: Node): GroupVersionKind | undefined => {
  const { group, version, kind } = node(operation["x-kubernetes-group-version-kind"])
  return typeof version === "string" && typeof kind === "string"
    ? { group: text(group) ?? "", version, kind }
    : undefined
}

const jsonIn = (content: unknown): unknown =>
  entries(content).find(([type]) => /json|^\*\/\*$/.test(type) && !type.includes("json-patch"))?.[1].schema

export const read = (source: Shapes.Source): Description => {
  const { root, previews, warnings } = source
  // Kubernetes puts each type's Go package before its name, and the package has the version in it.
  const schemas = entries(root.definitions ?? node(root.components).schemas).map(
    ([name, schema]) => [name.replace(/^io\.k8s\..*\./, ""), schema] as const
  )
  const shapes = Shapes.make(source, schemas)
  const shapeOf = (schema: unknown) => (isNode(schema) ? shapes.of(schema) : undefined)
  const [origin, base = ""] = partsOf(serverOf(source))

  const operationOf = (path: string, item: Node, method: string): Operation => {
    const operation = node(item[method])
    const parameters = [...nodes(operation.parameters), ...nodes(item.parameters)].map(shapes.follow)
    const { content } = shapes.follow(operation.requestBody)
    const success = entries(operation.responses)
      .filter(([status]) => status.startsWith("2"))
      .map(([, response]) => shapes.follow(response))
    return {
      method: method.toUpperCase(),
      base: asBase(base),
      path,
      parameters: parameters.map((one) => ({
        name: text(one.name) ?? "",
        place: text(one.in) ?? "",
        required: one.required === true,
        description: text(one.description)
      })),
      request: shapeOf(parameters.find((one) => one.in === "body")?.schema ?? jsonIn(content)),
      mediaTypes: [
        ...Object.keys(node(content)),
        ...list(operation.consumes ?? root.consumes).flatMap((one) => text(one) ?? [])
      ],
      response: shapeOf(success.map((one) => one.schema ?? jsonIn(one.content)).find(isNode)),
      kubernetes: kubernetesOf(operation)
    }
  }

  const operations = entries(root.paths).flatMap(([path, given]) => {
    const item = shapes.follow(given)
    const isKept = (method: string) => previews || !(isPreview(item) || isPreview(node(item[method])))
    const own = path.startsWith("/") ? methods.filter((method) => isNode(item[method]) && isKept(method)) : []
    return own.map((method) => operationOf(path, item, method))
  })
  const isKubernetes = node(root.info).title === "Kubernetes" || operations.some(({ kubernetes }) => kubernetes)
  return {
    format: isKubernetes ? "Kubernetes" : "OpenAPI",
    types: isKubernetes ? new Map() : typesOf(schemas, shapes),
    operations,
    origin: origin?.replace(/^\/\//, "https://"),
    signIn: signInOf(root),
    warnings
  }
}
