#!/usr/bin/env bash
# The whole check on a machine with a GPU: tests, doctor, compute-sanitizer, then each part in gpu/, which
# compares CPU and GPU output and prints timings. It needs a build with the tests, and no compiler.
#
#   bench/gpu_check.sh [BUILD_DIR [DATA_DIR [STEP...]]]     a STEP is tests, sanitizer, or a part's name
#
# The step `profile`, which runs only when named, leaves Nsight Compute's report in stratawalk.ncu-rep.
set -uo pipefail
here=$(cd "$(dirname "$0")" && pwd)
PATH=$(realpath "${1:-$here/../build/test}")/bin:$PATH
DATA=$(realpath -m "${2:-$here/../../shared/data}")
WORK=$(mktemp -d)
export DATA WORK
trap 'rm -rf "$WORK"' EXIT

tests() {
  stratawalk doctor --device cuda >"$WORK/doctor" || { cat "$WORK/doctor"; return 1; }
  head -n 3 "$WORK/doctor"
  echo "doctor: $(grep -c '^  ok' "$WORK/doctor") checks passed"
  bench_canary && (cd "$here/.." && stratawalk_tests --gtest_filter='Gpu*' --gtest_brief=1)
}

sanitizer() {
  # racecheck is far slower inside the libraries, whose kernels are not ours to mend.
  compute-sanitizer --error-exitcode 1 --tool memcheck stratawalk doctor --device cuda -o /dev/null &&
    compute-sanitizer --error-exitcode 1 --tool racecheck --kernel-name kns=10stratawalk \
      stratawalk doctor --device cuda -o /dev/null
}

profile() {
  ncu --force-overwrite --export stratawalk --set full --kernel-name regex:team_kernel --launch-count 8 \
    bench_walk cuda 8192 100000,3,20
}

steps=("${@:3}")
((${#steps[@]})) || mapfile -t steps < <(printf 'tests\nsanitizer\n'; basename -s .sh "$here"/gpu/*.sh)
failed=()
for step in "${steps[@]}"; do
  echo "== $step (at $SECONDS s)"
  if [[ -f $here/gpu/$step.sh ]]; then bash "$here/gpu/$step.sh"; else "$step"; fi || failed+=("$step")
done
echo "== done in $SECONDS s; failed: ${failed[*]:-none}"
((${#failed[@]} == 0))
