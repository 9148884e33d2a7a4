# shellcheck shell=bash
# How the other scripts build. Sourced by them.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# configure FOLDER [CMAKE_OPTION...]: options that are not given keep their last values.
configure() {
  local folder=$1 strict=()
  shift
  [[ -z ${CI:-} ]] || strict=(-DHOLDFAST_STRICT=ON)
  cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING "${strict[@]}" "$@" >/dev/null
}

# compile FOLDER [TARGET]: prints to stderr, and nothing if there is nothing to do.
compile() {
  # A compiler needs up to a gigabyte here, so a small machine with many cores must not use them all.
  local gigabytes jobs
  gigabytes=$(awk '/^MemAvailable/ { print int($2 / 1048576) }' /proc/meminfo)
  jobs=$(($(nproc) < gigabytes ? $(nproc) : gigabytes > 0 ? gigabytes : 1))
  [[ $(ninja -C "$1" -n "${2:-all}") == *"no work to do"* ]] || ninja -C "$1" -j "$jobs" "${2:-all}" >&2
}

# Vendure needs Node.js 20.19 or later, and Debian 12 has 18. CI may not leave anything out.
has_recent_node() {
  ! printf '%s\n' v20.19 "$(node --version)" | sort --version-sort --check=quiet || return 0
  echo "The TypeScript client and the Vendure plugin need Node.js 20.19 or later, and this is $(node --version)." >&2
  [[ -z ${CI:-} ]] || exit 1
  return 1
}

# The plugin is built on the client, so that comes first.
typescript_packages=("$root/clients/typescript" "$root/integrations/vendure")

compile_typescript() {
  local package
  for package in "${typescript_packages[@]}"; do
    install_node_packages "$package"
    npm run --prefix "$package" --silent build >&2
  done
}
