# shellcheck shell=bash
# The Debian 12 packages that each task needs. Sourced by the other scripts.

build_packages=(
  cmake g++ ninja-build
  libboost1.81-dev libboost-json1.81-dev libboost-url1.81-dev libcaf-dev libcli11-dev libcsv-dev
  libcurl4-openssl-dev
  libexpected-dev libfmt-dev libhiredis-dev libhowardhinnant-date-dev libmimalloc-dev libpq-dev libprotozero-dev
  libspdlog-dev libsqlite3-dev libssl-dev libtomlplusplus-dev libxxhash-dev prometheus-cpp-dev
  libjs-chart.js
)
test_packages=(catch2 librapidcheck-dev openssl postgresql)
lint_packages=(clang-format clang-tidy git shellcheck)
bench_packages=(curl redis-server redis-tools)

# need TASK...: installs what the tasks (build, test, lint, bench) lack.
need() {
  local task package missing=() as_root=()
  for task; do
    case $task in
      build) set -- "${build_packages[@]}" ;;
      test) set -- "${test_packages[@]}" ;;
      lint) set -- "${lint_packages[@]}" ;;
      bench) set -- "${bench_packages[@]}" ;;
    esac
    for package; do
      [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
  done
  ((${#missing[@]} > 0)) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian. Install the equivalents of ${missing[*]}, and build with CMake." >&2
    return 1
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing Debian packages${as_root[0]:+ with sudo}: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove \
    "${missing[@]}" >&2
}
