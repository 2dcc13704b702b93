#!/usr/bin/env bash
# HirHide on the GPU: the same bytes as the CPU, then timings. Run by ../gpu_check.sh.
set -euo pipefail
source "$(dirname "$0")/../same_bytes.sh"
cd "$WORK"

stratawalk generate hidden --nodes 180000 -o large.tsv --quiet
same_bytes hidden large.tsv --strata 2

if [[ -d $DATA/human ]]; then
  same_bytes hidden "$DATA"/human/{ppi,pathways,coexpression}.tsv.gz
  same_bytes hidden "$DATA"/yeast/krogan_core.tsv --base infomap --strata 2 --rounds 2 --weaken-at leaves
  same_bytes hidden "$DATA"/yeast/biogrid.tsv --base leiden --strata 2 --rounds 2 --weaken sample
  same_bytes hidden "$DATA"/yeast/biogrid.tsv --base link --rounds 1
else
  echo "skipped: the public data is not in $DATA"
fi
bench_detect cuda 0 3 leiden,infomap 10400000,20
