import { expect, test } from "vitest"
import * as AddressText from "../../src/config/AddressText.ts"

// The second column is what the last release put into state for the first.
test.each([
  ["HTTPS://me:pw@A.test:443/Api/", "https://a.test/Api"],
  ["https://a.test/#top", "https://a.test"],
  ["https://a.test\\@b.test", "https://a.test/@b.test"],
  ["A.test:3306/", "a.test:3306"],
  ["me:pw@tcp(A.test)/db?Project=A&tls=true", "tcp(a.test)/db?project=a&tls=true"],
  ["Team#1", "team#1"],
  ["what?", "what?"]
])("%s still matches the released record %s", (given, recorded) =>
  expect(AddressText.normal(given)).toBe(AddressText.normal(recorded))
)

test.each([
  ["team#1", "team#2"],
  ["what?a", "what?b"],
  ["https://a.test?subscription_id=a", "https://a.test?subscription_id=b"],
  ["https://a.test?projectName=a", "https://a.test?projectName=b"],
  ["a.test/db?zone=a", "a.test/db?zone=b"]
])("%s and %s are two targets", (one, other) => {
  expect(AddressText.normal(one)).not.toBe(AddressText.normal(other))
  expect(AddressText.withoutCredentials(one)).not.toBe(AddressText.withoutCredentials(other))
})

test.each([
  "https://a.test/#hunter2",
  "https://a.test/?hunter2",
  "https://a.test:port/#hunter2",
  "a.test?token=hunter2"
])("the secret in %s is in neither form", (text) =>
  expect(AddressText.normal(text) + AddressText.withoutCredentials(text)).not.toContain("hunter2")
)
