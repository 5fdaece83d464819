# Sourced by the other scripts: installs what is missing, and builds.
# Everything that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=${CUDALINT_BUILD_DIR:-$root/build}

build_packages=(cmake ninja-build ccache clang-22 lld-22 llvm-22-dev
  libclang-22-dev libclang-cpp22-dev nlohmann-json3-dev libcli11-dev libfmt-dev
  libssl-dev)
packing_packages=(dpkg-dev file xz-utils)
test_packages=(llvm-22-tools clang-tidy-22 libgtest-dev libgmock-dev patch git
  "${packing_packages[@]}")
style_packages=(clang-format-22 clang-tidy-22 git)
cuda_header_packages=(nvidia-cuda-runtime==13.0.96 nvidia-cuda-crt==13.0.88
  nvidia-cuda-cccl==13.0.85 nvidia-cuda-cupti==13.0.85)
python_style_packages=(ruff==0.17.8 mypy==2.5.0)

say() { echo "${0##*/}: $*" >&2; }

project_version() { sed -n 's/^project(.* VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt"; }

install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "no apt-get here; assuming that the equivalents of these are installed: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if [[ -n ${CUDALINT_NO_SUDO-} ]] || ! command -v sudo >/dev/null; then
      say "as root, run: apt-get install ${missing[*]}"
      exit 2
    fi
    as_root=(sudo)
  fi
  say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the old lists"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Runs pip in a virtual environment inside the build folder.
pip_install() {
  if [[ ! -x $build/venv/bin/pip ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    python3 -m venv "$build/venv"
  fi
  "$build/venv/bin/pip" install --quiet --disable-pip-version-check "$@" >&2
}

# Usage: pip_install_once STAMP PACKAGE...
pip_install_once() {
  local stamp=$build/venv/$1
  shift
  cmp -s "$stamp" <<<"$*" && return
  say "installing into $build/venv: $*"
  pip_install "$@"
  echo "$*" >"$stamp"
}

install_test_requirements() {
  local packages
  mapfile -t packages < <(find "$root/test" -name requirements.txt -exec grep -hv '^#\|^$' {} + | sort -u)
  ((${#packages[@]} == 0)) || pip_install_once test-packages "${packages[@]}"
}

have_cuda_headers() {
  cmake -DPROJECT_BINARY_DIR="$build" -P "$root/cmake/CudaHeaders.cmake" &>/dev/null
}

install_cuda_headers() {
  have_cuda_headers && return
  say "no CUDA Toolkit; fetching NVIDIA's headers into $build: ${cuda_header_packages[*]}"
  pip_install --no-deps --upgrade --target "$build/cuda-headers" "${cuda_header_packages[@]}"
}

# Usage: configure [CMAKE OPTION]...
configure() {
  local generator=()
  [[ -f $build/CMakeCache.txt ]] || generator=(-G Ninja)
  install_cuda_headers
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING "$@" >&2
}

is_configured() { [[ -f $build/build.ninja || -f $build/Makefile ]]; }

# Usage: compile [TARGET]
compile() {
  cmake --build "$build" --parallel "$(nproc)" ${1:+--target "$1"} >&2
}
