#!/usr/bin/env bash
# Rankings on the GPU: the same bytes as the CPU, with the time of each. Run by ../gpu_check.sh.
set -euo pipefail
source "$(dirname "$0")/../same_bytes.sh"
cd "$WORK"

stratawalk generate multiplex --nodes 100000 -o large.tsv --truth modules.gmt --quiet
head -n 100 modules.gmt >some.gmt
same_bytes rank large.tsv --seeds some.gmt --gpu-memory 2GB
if [[ -d $DATA/disease ]]; then
  same_bytes rank "$DATA"/human/multiome/* --seeds "$DATA"/disease/groups.gmt --top all
else
  echo "skipped: the public networks are not in $DATA"
fi
