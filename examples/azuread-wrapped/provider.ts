export { default } from "plansafe/config-schemas/wrappers/azuread"
