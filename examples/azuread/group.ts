import * as Schema from "effect/Schema"
import { Attribute, Block, type DataSource, type Resource, Rule } from "plansafe"
import { Rest } from "plansafe/http"
import { ids, key } from "./attributes.ts"
import { list, livesIn, lookUpIn } from "./collection.ts"
import { beta } from "./config.ts"

const fields = {
  ...ids,
  display_name: Attribute.required(Schema.String, { description: "The name that people see." }),
  description: Attribute.optional(Schema.String, { description: "What the group is for." }),
  mail_enabled: Attribute.optional(Schema.Boolean, { default: false, description: "Whether it has a mailbox." }),
  mail_nickname: Attribute.optionalComputed(Schema.String, {
    replace: true,
    description: "Its mail alias. Random unless given."
  }),
  security_enabled: Attribute.optional(Schema.Boolean, {
    default: false,
    description: "Whether it can be granted access."
  }),
  types: Attribute.optional(Attribute.set(Schema.String), {
    replace: true,
    description: "`Unified` or `DynamicMembership`."
  }),
  dynamic_membership: Block.one(
    {
      enabled: Attribute.required(Schema.Boolean, { description: "Whether the rule is applied, or paused." }),
      rule: Attribute.required(Schema.String, { description: 'Who is a member, such as `user.city -eq "Oslo"`.' })
    },
    { description: "The rule that chooses the members of a `DynamicMembership` group." }
  ),
  writeback_enabled: Attribute.optional(Schema.Boolean, {
    gate: beta,
    description: "Whether it is written back to the on-premises directory. Removing it restores Graph's default."
  }),
  // Not computed, or opting in to beta would read every plain group from there.
  onpremises_group_type: Attribute.optional(Schema.String, {
    gate: beta,
    compare: "ignore-case",
    rules: [
      Rule.pattern(/^universal(Distribution|Security|MailEnabledSecurity)Group$/i, {
        message: "must be universalDistributionGroup, universalSecurityGroup or universalMailEnabledSecurityGroup"
      })
    ],
    description: "What it is written back as. It cannot be unset: without this argument the group keeps its last type."
  })
}

const found = {
  id: ids.id,
  object_id: key("The object id."),
  display_name: key("The name that people see."),
  description: Attribute.computed(Schema.String, { description: "What the group is for." }),
  mail_enabled: Attribute.computed(Schema.Boolean, { description: "Whether it has a mailbox." }),
  mail_nickname: Attribute.computed(Schema.String, { description: "Its mail alias." }),
  security_enabled: Attribute.computed(Schema.Boolean, { description: "Whether it can be granted access." }),
  types: Attribute.computed(Attribute.set(Schema.String), { description: "`Unified` or `DynamicMembership`." }),
  created_by_app_id: Attribute.computed(Schema.String, {
    gate: beta,
    description: "The client id of the application that created it."
  })
}

const names = { object_id: "id", types: list("groupTypes") }

export const group: Resource.Resource = Rest.resource("group", fields, {
  description: "A security group or a Microsoft 365 group.",
  ...livesIn("/groups"),
  names: {
    ...names,
    dynamic_membership: {
      names: {
        enabled: {
          at: "membershipRuleProcessingState",
          encode: (enabled) => (enabled ? "On" : "Paused"),
          decode: (state) => state === "On"
        },
        rule: "membershipRule"
      }
    },
    writeback_enabled: "writebackConfiguration.isEnabled",
    // Users report that Graph cannot unset it.
    onpremises_group_type: { at: "writebackConfiguration.onPremisesGroupType", permanent: true }
  },
  // Graph has the two properties of `dynamic_membership` on the group itself. A read through beta selects neither.
  wrap: ({ dynamicMembership: rule, ...rest }) => ({
    ...rest,
    ...(rule === null ? { membershipRule: null } : (rule as object))
  }),
  unwrap: (group) => ({
    ...group,
    dynamicMembership: group.membershipRule === "" ? null : group.membershipRule && group
  }),
  rules: [
    Rule.across(["mail_enabled", "security_enabled"], {
      id: "mail-or-security",
      message: "must not both be false: set security_enabled = true, or mail_enabled = true for a Microsoft 365 group",
      test: (group) => group.mail_enabled || group.security_enabled
    }),
    Rule.across(["mail_enabled", "types"], {
      id: "mail-is-unified",
      message:
        'must agree: a Microsoft 365 group has both mail_enabled = true and "Unified" in types, and any other has neither',
      test: ({ mail_enabled, types }) => Boolean(mail_enabled) === (types?.includes("Unified") ?? false)
    }),
    Rule.requiredIf("types", ["mail_enabled"], {
      id: "mail-needs-types",
      condition: 'mail_enabled is true, and must then have "Unified"',
      test: ({ mail_enabled }) => mail_enabled === true
    }),
    Rule.requiredIf("dynamic_membership", ["types"], {
      id: "dynamic-rule",
      condition: 'types has "DynamicMembership"',
      test: ({ types }) => types?.includes("DynamicMembership") ?? false
    })
  ],
  create: (input, _, usual) =>
    usual({ ...input, mail_nickname: input.mail_nickname ?? crypto.randomUUID().slice(0, 8) })
})

export const groupLookup: DataSource.DataSource = Rest.dataSource("group", found, {
  description: "Finds a group.",
  ...lookUpIn("/groups"),
  names,
  rules: [Rule.invariant(Rule.exactlyOne(["object_id", "display_name"]))]
})
