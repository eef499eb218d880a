/** hashicorp/aws behind plansafe. Its target is the account, which neither a region nor an endpoint tells. */
import { Provider } from "plansafe"
import config from "../aws.ts"

export const wrapping = {
  config,
  identify: { dataSource: "aws_caller_identity", attribute: "account_id" },
  credentials: ["access_key", "secret_key", "token", "profile"],
  connection: {
    allExcept: [
      "default_tags",
      "ignore_tags",
      "tag_policy_compliance",
      "user_agent",
      "max_retries",
      "retry_mode",
      "token_bucket_rate_limiter_capacity"
    ]
  }
}

export default Provider.wrap("aws", wrapping)
