#!/usr/bin/env bash
# Co-expression on the GPU: the same bytes as the CPU, with the time of each. Run by ../gpu_check.sh.
set -euo pipefail
source "$(dirname "$0")/../same_bytes.sh"
cd "$WORK"

# 50,000 genes by 500 samples, in 400 modules.
awk 'BEGIN {
  for (s = 0; s < 500; s++) { printf "\ts%d", s; for (m = 0; m < 400; m++) pattern[m, s] = rand() }
  for (g = 0; g < 50000; g++) {
    printf "\ng%d", g
    noise = rand()
    for (s = 0; s < 500; s++) printf "\t%.3f", pattern[g % 400, s] + noise * rand()
  }
  print ""
}' >matrix.tsv
same_bytes coexpress matrix.tsv
same_bytes coexpress matrix.tsv --method spearman --signed --top 0 --gpu-memory 1GB
if [[ -d $DATA/human ]]; then
  same_bytes coexpress "$DATA"/human/counts.tsv.gz
  same_bytes coexpress "$DATA"/human/counts.tsv.gz --top 0
else
  echo "skipped: the public counts are not in $DATA"
fi
