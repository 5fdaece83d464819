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
conda_build_packages=(clangdev=22.1 llvmdev=22.1 lld=22.1 cmake ninja ccache cli11 fmt
  nlohmann_json zlib zstd-static libopenssl-static python pip
  "sysroot_linux-$(uname -m | sed s/x86_//)=2.28" "gxx_impl_linux-$(uname -m | sed s/x86_//)=14")
conda_test_packages=(lit gtest gmock patch git)
cuda_header_packages=(nvidia-cuda-runtime==13.0.96 nvidia-cuda-crt==13.0.88
  nvidia-cuda-cccl==13.0.85 nvidia-cuda-cupti==13.0.85)
python_style_packages=(ruff==0.17.8 mypy==2.5.0)

say() { echo "${0##*/}: $*" >&2; }

project_version() { sed -n 's/^project(.* VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt"; }

# Prints those of the Debian packages that are not installed.
missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      echo "$package"
  done
}

install_packages() {
  command -v apt-get >/dev/null || return 0
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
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

conda_tool() { type -P "${MAMBA_EXE:-micromamba}" micromamba mamba "${CONDA_EXE:-conda}" conda | sed -n 1p || true; }

system_has_llvm() {
  if command -v apt-get >/dev/null; then
    [[ -z $(missing_packages "${build_packages[@]}") ]]
  else
    [[ $({ llvm-config-22 --version || llvm-config --version; } 2>/dev/null) == 22.* ]]
  fi
}

apt_offers_llvm() {
  command -v apt-get >/dev/null || return
  apt-cache show llvm-22-dev &>/dev/null ||
    { ((EUID == 0)) && apt-get update -qq >&2 && apt-cache show llvm-22-dev &>/dev/null; }
}

# Prints where LLVM is to come from: `system`, `conda`, or `none`.
choose_toolchain() {
  if [[ -d $build/toolchain ]]; then
    echo conda
  elif [[ -f $build/CMakeCache.txt ]]; then
    echo system
  elif [[ ${CUDALINT_TOOLCHAIN:-any} != any ]]; then
    echo "$CUDALINT_TOOLCHAIN"
  elif system_has_llvm || { ((EUID == 0)) && apt_offers_llvm; }; then
    echo system
  elif [[ $(conda_tool) ]]; then
    echo conda
  elif apt_offers_llvm; then
    echo system
  else
    echo none
  fi
}

# Usage: conda_install STAMP PACKAGE...
conda_install() {
  local prefix=$build/toolchain stamp=$build/toolchain/$1 tool verb=create
  shift
  cmp -s "$stamp" <<<"$*" && return
  tool=$(conda_tool)
  if [[ -z $tool ]]; then
    say "this needs micromamba, mamba or conda on the PATH, to install LLVM 22 from conda-forge"
    exit 2
  fi
  [[ ! -d $prefix/conda-meta ]] || verb=install
  say "installing from conda-forge into $prefix: $*"
  mkdir -p "$build"
  "$tool" $verb --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$stamp"
}

# Installs what is missing for a job.
# Usage: provide build|test|style
provide() {
  case $(choose_toolchain) in
  system)
    install_packages "${build_packages[@]}"
    [[ $1 == build ]] || install_packages "${test_packages[@]}"
    [[ $1 != style ]] || install_packages "${style_packages[@]}"
    ;;
  conda)
    conda_install build-packages "${conda_build_packages[@]}"
    [[ $1 == build ]] ||
      conda_install test-packages "${conda_build_packages[@]}" "${conda_test_packages[@]}"
    PATH=$build/toolchain/bin:$PATH
    ;;
  *)
    say "building needs LLVM 22. Install one of these, and run this again:"
    say "  micromamba, mamba or conda, which need no root"
    say "  your system's LLVM and Clang 22 with their headers, and the rest of docs/building.md"
    exit 2
    ;;
  esac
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
  if [[ ! -f $build/CMakeCache.txt ]]; then
    say "the first build takes about 15 minutes of processor time, shared among $(nproc) cores"
    generator=(-G Ninja)
    [[ ! -d $build/toolchain ]] || generator+=(--toolchain "$root/cmake/Conda.cmake")
  fi
  install_cuda_headers
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING "$@" >&2
}

is_configured() { [[ -f $build/build.ninja || -f $build/Makefile ]]; }

# Usage: compile [TARGET]
compile() {
  cmake --build "$build" --parallel "$(nproc)" ${1:+--target "$1"} >&2
}
