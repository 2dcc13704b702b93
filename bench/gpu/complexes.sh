#!/usr/bin/env bash
# Complexes on the GPU: the same bytes as the CPU, with the time of each. Run by ../gpu_check.sh.
set -euo pipefail
source "$(dirname "$0")/../same_bytes.sh"
cd "$WORK"

compare() {
  same_bytes complexes "$@"
  stratawalk complexes "$@" --device cpu --threads 2 -o cpu.out 2>&1 | tail -n 1
  cmp cpu.out cuda.out
}

stratawalk generate multiplex --nodes 50000 -o large.tsv --quiet
compare large.tsv --top 5000 --gpu-memory 2GB
if [[ -d $DATA/human ]]; then
  compare "$DATA"/yeast/biogrid.tsv --top 5000
  compare "$DATA"/human/ppi.tsv.gz --top 5000
  compare "$DATA"/human/{ppi,pathways,coexpression}.tsv.gz --top 5000
else
  echo "skipped: the public networks are not in $DATA"
fi
