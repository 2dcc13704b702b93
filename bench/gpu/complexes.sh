#!/usr/bin/env bash
# Complexes on the GPU: the same bytes as the CPU, with the time of each. Run by ../gpu_check.sh.
set -euo pipefail
cd "$WORK"

same_bytes() {
  echo "${*##*/}"
  stratawalk complexes "$@" --device cuda -o gpu.out 2>&1 | tail -n 1
  for threads in 2 0; do
    stratawalk complexes "$@" --device cpu --threads $threads -o cpu.out 2>&1 | tail -n 1
    cmp cpu.out gpu.out
  done
}

stratawalk generate multiplex --nodes 50000 -o large.tsv --quiet
same_bytes large.tsv --top 5000 --gpu-memory 2GB
if [[ -d $DATA/human ]]; then
  same_bytes "$DATA"/yeast/biogrid.tsv --top 5000
  same_bytes "$DATA"/human/ppi.tsv.gz --top 5000
  same_bytes "$DATA"/human/{ppi,pathways,coexpression}.tsv.gz --top 5000
else
  echo "skipped: the public networks are not in $DATA"
fi
