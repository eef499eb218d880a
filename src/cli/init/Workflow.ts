/** The GitHub workflows of a new project. For a tag such as `v1.2.3`, one packages on each platform, signs and publishes. */

export const path = ".github/workflows/release.yml"

const install = `    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      - run: npm ci`

/** The label of GitHub's runner for each platform. */
const runners = {
  linux_amd64: "ubuntu-latest",
  linux_arm64: "ubuntu-24.04-arm",
  darwin_amd64: "macos-15-intel",
  darwin_arm64: "macos-latest",
  windows_amd64: "windows-latest",
  windows_arm64: "windows-11-arm"
}

/** Writes a root module that requires one provider, and installs that. Each argument is text for the shell. */
const initIn = (folder: string, source: string, version: string, flags = ""): string => `mkdir -p ${folder}
          printf '{"terraform": {"required_providers": {"it": {"source": "%s", "version": "%s"}}}}' \\
            "${source}" "${version}" >${folder}/main.tf.json
          terraform -chdir=${folder} init${flags}`

const installedIn = (folder: string): string => `$(echo ${folder}/.terraform/providers/*/*/*/*/*/terraform-provider-*)`

const upload = (name: string): string => `      - uses: actions/upload-artifact@v7
        with:
          name: ${name}
          path: release/terraform-provider-*
          if-no-files-found: error`

const tagged = `\${GITHUB_REF_NAME#v}`
const forRunner = `--platform "$OS_ARCH" --release "${tagged}"`

interface Parts {
  /** The steps of the job `test`, after `npm run check`. */
  readonly tests: string
  /** Of the list of platforms. */
  readonly comment: string
  readonly platforms: ReadonlyArray<keyof typeof runners>
  /** Leave this platform's zip in `release/`. */
  readonly packaging: string
  /** The steps after the zip has been installed in `release/trial`. */
  readonly trials: string
}

/** The job that holds the key runs none of the project's code. */
const release = ({
  tests,
  comment,
  platforms,
  packaging,
  trials
}: Parts): string => `# Push a tag such as v1.2.3 to publish that version. The repository needs the secrets GPG_PRIVATE_KEY and, if the key
# has one, GPG_PASSPHRASE. node_modules/plansafe/docs/releasing.md says how to make the key and register it.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
${install}
      - run: npm run check${tests}

  # Bun compiles ahead of time only for the machine that it runs on.
  package:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        # ${comment}
        include:
${platforms.map((platform) => `          - { platform: ${platform}, runner: ${runners[platform]} }`).join("\n")}
    runs-on: \${{ matrix.runner }}
    env:
      OS_ARCH: \${{ matrix.platform }}
${install}
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
${packaging}
      - name: Install the zip, and have Terraform start it
        run: |
          ${initIn("release/trial", "$(cd release/mirror && echo */*/*)", tagged, " -plugin-dir=../mirror")}
          terraform -chdir=release/trial providers schema -json >/dev/null${trials}
${upload(`\${{ matrix.platform }}`)}

  gather:
    needs: package
    runs-on: ubuntu-latest
${install}
      - uses: actions/download-artifact@v8
        with:
          pattern: "*_*"
          path: platforms
      - run: npx plansafe gather platforms --out release
${upload("release")}

  publish:
    needs: gather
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

const all = Object.keys(runners) as Parts["platforms"]

export const ofProvider: string = release({
  tests: "\n      - run: npm test",
  comment: "Remove a line to leave its platform out.",
  platforms: all,
  packaging: `      - run: npm run package -- ${forRunner}`,
  trials: `
      - name: Run the scenarios against it
        if: runner.os != 'Windows' # plansafe/testing cannot drive a CLI there
        run: TEST_CLI=terraform TEST_EXECUTABLE="${installedIn("release/trial")}" npm test`
})

/** `source` and `version` are the released provider's, where they are known. */
export const ofWrapper = (name: string, source: string | undefined, version: string | undefined): string =>
  release({
    tests: "",
    comment: "Only those for which the wrapped provider is released.",
    platforms: all.filter((platform) => platform !== "windows_arm64"),
    packaging: `      - name: Get the released provider, check the declaration against it, and package both
        env:
          SOURCE: ${source ?? `hashicorp/${name} # a guess: write the released provider's own address`}
          VERSION: ${version ?? "0.0.0 # write the released provider's version"}
        run: |
          ${initIn("release/wrapped", "$SOURCE", "$VERSION")}
          npx plansafe package provider.ts --out release ${forRunner} \\
            --wrapped "${installedIn("release/wrapped")}"`,
    trials: ""
  })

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
    runs-on: ubuntu-latest
${install}
      - name: plansafe stages --check
        run: npm run stages
      - run: npx plansafe generate --check
      - run: npx tsc
      - run: npm test
`
