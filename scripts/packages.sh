# shellcheck shell=bash
# The Debian 12 packages that each task needs. Sourced by the other scripts.

build_packages=(
  cmake g++ ninja-build
  libboost1.81-dev libboost-json1.81-dev libboost-url1.81-dev libcaf-dev libcli11-dev libcsv-dev
  libcurl4-openssl-dev libexpat1-dev libzip-dev
  libexpected-dev libfmt-dev libhiredis-dev libmimalloc-dev libpq-dev libprotozero-dev
  libspdlog-dev libsqlite3-dev libssl-dev libtomlplusplus-dev libxxhash-dev prometheus-cpp-dev
  libjs-chart.js zlib1g-dev
)
test_packages=(
  catch2 librapidcheck-dev openssl postgresql
  chromium chromium-driver firefox-esr curl python3 jq python3-jsonschema python3-redis python3-selenium python3-yaml
  nodejs npm php-cli php-redis python3-xlsxwriter redis-server redis-tools
  python3-dateutil python3-etcd python3-psutil python3-psycopg2 python3-urllib3
)
sanitize_packages=(clang-22 libclang-rt-22-dev llvm-22)
# Older versions of clang-tidy spend most of their time matching inside system headers.
lint_packages=(
  clang-22 clang-format clang-tidy-22 shellcheck
  eslint git node-typescript python3-flake8 python3-mypy python3-typeshed
)
package_packages=(dpkg-dev file git)
release_packages=(buildah curl debootstrap jq lintian openssl)
vendure_packages=(libpq-dev nodejs npm postgresql)
bench_packages=(postgresql python3 python3-redis redis-server redis-tools)

# need TASK...: installs what the tasks lack. Each has its list above.
need() {
  local task package installed missing=() as_root=()
  # With the names that they provide: a Node.js from elsewhere has npm in it, and conflicts with Debian's.
  installed=$(dpkg-query -W -f='${db:Status-Status} ${Package} ${Provides} \n' 2>/dev/null |
    sed -n 's/^installed//p' | tr , ' ') || true
  for task; do
    case $task in
      build) set -- "${build_packages[@]}" ;;
      test) set -- "${test_packages[@]}" ;;
      sanitize) set -- "${sanitize_packages[@]}" ;;
      lint) set -- "${lint_packages[@]}" ;;
      bench) set -- "${bench_packages[@]}" ;;
      package) set -- "${package_packages[@]}" ;;
      release) set -- "${release_packages[@]}" ;;
      vendure) set -- "${vendure_packages[@]}" ;;
    esac
    for package; do
      [[ $installed == *" $package "* ]] || missing+=("$package")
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

# install_node_packages FOLDER: those of its lock file.
install_node_packages() {
  [[ ! $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || return 0
  echo "Installing npm packages into $1" >&2
  npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel error >&2
}

# apt_with_own_lists FOLDER ARGUMENT...: runs apt-get on lists in FOLDER, which need no root and cannot be stale.
apt_with_own_lists() {
  mkdir -p "$1/partial"
  (cd "$1" && apt-get -qq -o "Dir::State::Lists=$1" -o "Dir::Cache=$1" -o Dir::Cache::pkgcache=packages.bin \
    -o "APT::Sandbox::User=$(id -un)" "${@:2}")
}

# unpack FOLDER PACKAGE PATH: puts one file or folder of a package into FOLDER. It is for the packages of
# servers, which installing would start.
unpack() {
  [[ ! -e $1/${3##*/} ]] || return 0
  echo "Unpacking ${3##*/} from Debian's $2 into $1" >&2
  apt_with_own_lists "$1/apt" update >&2
  apt_with_own_lists "$1/apt" download "$2" >&2
  dpkg-deb --extract "$1/apt/$2"_*.deb "$1/apt/files"
  mv "$1/apt/files/$3" "$1"
  rm -rf "$1/apt"
}
