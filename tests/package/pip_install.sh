#!/usr/bin/env bash
# Installs a wheel built here, and a git URL, each into a clean environment outside the checkout, and uses them.
# tools/dev/test --all runs it, with ccache holding most of the objects.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/package/fake_driver.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PIP_DISABLE_PIP_VERSION_CHECK=1
export CXX=${CXX:-c++}  # CMake's choice, not Python's, or ccache would see another compiler.
export SKBUILD_BUILD_DIR=build/wheel  # As deep as build/test, so that relative paths match.
unset PYTHONPATH LD_LIBRARY_PATH

install_and_use() {
  local environment=$work/$1
  python3 -m venv "$environment"
  # pip clones into TMPDIR.
  TMPDIR=$work CCACHE_BASEDIR=$work "$environment/bin/pip" install --quiet "${@:2}"
  cd "$environment"
  [[ $(head -c 4 bin/stratawalk) == $'\x7fELF' ]]
  package=$(echo lib/python*/site-packages/stratawalk)
  ls "$package"/{py.typed,_core.pyi,_keywords.pyi} >/dev/null
  if ldd bin/stratawalk "$package"/_core*.so | grep -E 'not found|lib(fmt|hwy|isal|yaml-cpp)' | grep -v "$environment"; then
    echo "those libraries should come with the wheel" >&2
    return 1
  fi
  bin/stratawalk generate multiplex --nodes 500 -o net.tsv --quiet
  bin/stratawalk scan net.tsv -o command.gmt --quiet
  bin/python -c 'import stratawalk; found = stratawalk.read("net.tsv").scan(); found.write("python.gmt"); print(found)'
  cmp command.gmt python.gmt
}

.venv/bin/pip wheel --quiet --no-deps --no-build-isolation --wheel-dir "$work" . \
  --config-settings cmake.define.STRATAWALK_WARN_OF_SPILLS=ON
(install_and_use wheel "$work"/*.whl)
if command -v nvcc >/dev/null; then
  expect_gpu_module "$work/wheel/bin/stratawalk" doctor
  expect_gpu_module "$work/wheel/bin/python" -c "import stratawalk; stratawalk.read('$work/wheel/net.tsv').scan(device='cuda')"
fi
(install_and_use git "git+file://$PWD@$(git rev-parse HEAD)" --config-settings cmake.define.STRATAWALK_CUDA=OFF)
echo "pip: the wheel and the git URL install and work"
