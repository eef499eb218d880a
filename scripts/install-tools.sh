#!/usr/bin/env bash
# Installs the real programs that the long tests and .ci/run use, from conda-forge, into .tools/NAME (or $PLANSAFE_TOOLS/NAME).
# Usage: install-tools.sh [NAME...]    With no name, all but provider-aws, which has 1.3 GB and is for `npm run test:all`.
set -euo pipefail

table="
terraform-1.15      terraform=1.15.5
terraform-1.5       terraform=1.5.7
terraform-0.13      terraform=0.13.7
tofu-1.11           opentofu=1.11.5
node-22             nodejs=22.22.3
node-24             nodejs=24.16.0
mysql               mysql-server=9.6.0
kubernetes          kubernetes-server=1.34.3 etcd=3.4.16
gitea               gitea=1.25.5
postgresql          postgresql=18.6
vault               vault=2.0.1
provider-azuread    terraform-provider-azuread=3.8.0
provider-random     terraform-provider-random=3.9.0
provider-kubernetes terraform-provider-kubernetes=3.1.0
provider-postgresql terraform-provider-postgresql=1.26.0
provider-vault      terraform-provider-vault=5.9.0
provider-helm       terraform-provider-helm=3.1.2
provider-aws        terraform-provider-aws=6.46.0
actionlint          actionlint=1.7.12
jq                  jq=1.8.2
"
known=$(awk 'NF { printf "%s ", $1 }' <<<"$table")
tools=${PLANSAFE_TOOLS:-$(cd "$(dirname "$0")/.." && pwd)/.tools}
[[ $tools == /* ]] || tools=$PWD/$tools

packages() { awk -v name="$1" '$1 == name { $1 = ""; print }' <<<"$table"; }

installed() {
  for package in $(packages "$1"); do
    compgen -G "$tools/$1/conda-meta/${package/=/-}-*.json" >/dev/null || return 1
  done
}

[[ $# -gt 0 ]] || set -- ${known/provider-aws/}

for name in "$@"; do
  if [[ -z $(packages "$name") ]]; then
    echo "There is no tool named $name. Choose from: $known" >&2
    exit 2
  fi
done

for name in "$@"; do
  if installed "$name"; then
    echo "$name is already installed"
    continue
  fi
  if ! command -v micromamba >/dev/null; then
    echo "Installing $name needs micromamba on PATH. Get it with your package manager (brew install micromamba)," >&2
    echo "or see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
    exit 1
  fi
  echo "Installing $name"
  micromamba create --yes --quiet --prefix "$tools/$name" --override-channels --channel conda-forge $(packages "$name")
done
