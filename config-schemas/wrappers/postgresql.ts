/** cyrilgdn/postgresql behind plansafe. Its target is the host and the port. */
import { Provider } from "plansafe"
import config from "../postgresql.ts"

export const wrapping = { config, connection: { allExcept: ["connect_timeout", "max_connections"] } }

export default Provider.wrap("postgresql", wrapping)
