/** The GitHub workflow of a new project. For a tag such as `v1.2.3` it tests, packages, signs and publishes. */

export const path = ".github/workflows/release.yml"

const withNode = `    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*`

/** `steps` leave the release in `release/`. The job that holds the key runs none of the project's code. */
const around = (
  steps: string
): string => `# Push a tag such as v1.2.3 to publish that version. The repository needs the secrets GPG_PRIVATE_KEY and, if the key
# has one, GPG_PASSPHRASE. node_modules/plansafe/docs/releasing.md says how to make the key and register it.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
${withNode}
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
      - run: npm ci
      - run: npm run check
${steps}
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: release/terraform-provider-*
          if-no-files-found: error

  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - name: Sign the checksums
        env:
          GPG_PRIVATE_KEY: \${{ secrets.GPG_PRIVATE_KEY }}
          GPG_PASSPHRASE: \${{ secrets.GPG_PASSPHRASE }}
        run: |
          gpg --batch --import <<<"$GPG_PRIVATE_KEY"
          gpg --batch --pinentry-mode loopback --passphrase-fd 0 --detach-sign ./*_SHA256SUMS <<<"$GPG_PASSPHRASE"
      - name: Publish
        env:
          GH_TOKEN: \${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" ./terraform-provider-* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
`

export const ofProvider: string = around(`      - run: npm test
      - run: npm run package -- --platform all --release "\${GITHUB_REF_NAME#v}"
      - name: Run the scenarios against the packaged provider
        run: |
          unzip -q release/*_linux_amd64.zip -d "$RUNNER_TEMP/packaged"
          executable=$(echo "$RUNNER_TEMP"/packaged/terraform-provider-*)
          TEST_CLI=terraform TEST_EXECUTABLE="$executable" npm test`)

/** `source` and `version` are the released provider's, where they are known. */
export const ofWrapper = (name: string, source: string | undefined, version: string | undefined): string =>
  around(`      - name: Get the released provider for each platform, check the declaration against it, and package both
        env:
          SOURCE: ${source ?? `hashicorp/${name} # a guess: write the released provider's own address`}
          VERSION: ${version ?? "0.0.0 # write the released provider's version"}
          # Only those for which it is released.
          PLATFORMS: linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64
        run: |
          work="$RUNNER_TEMP/wrapped"
          mkdir "$work"
          jq -n '{terraform: {required_providers: {child: {source: env.SOURCE, version: env.VERSION}}}}' >"$work/main.tf.json"
          flags=()
          for platform in $PLATFORMS; do
            terraform -chdir="$work" providers mirror -platform="$platform" mirror
            unzip -q "$work"/mirror/*/*/*/*_"$platform".zip -d "$work/$platform"
            flags+=(--platform "$platform" --wrapped "$platform=$(echo "$work/$platform"/terraform-provider-*)")
          done
          npx plansafe package provider.ts --out release --release "\${GITHUB_REF_NAME#v}" "\${flags[@]}"`)

/** For a project from `init --from`, at each push. */
export const ofChecks: string = `name: Check

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
${withNode}
      - run: npm ci
      - name: plansafe stages --check
        run: npm run stages
      - run: npx plansafe generate --check
      - run: npx tsc
      - run: npm test
`
