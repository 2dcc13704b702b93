#!/usr/bin/env bash
# Seed scans on the GPU: the same bytes as the CPU, then timings. Run by ../gpu_check.sh.
set -euo pipefail
source "$(dirname "$0")/../same_bytes.sh"
cd "$WORK"

figures() {
  local values
  values=$(bench_walk "$@")
  echo "${*##*/}: ${values//$'\n'/, }"
}

stratawalk generate multiplex --nodes 100000 -o large.tsv --quiet
awk 'NR > 1 && NR % 2000 == 0 { print $1 }' large.tsv >seeds.txt
same_bytes scan large.tsv --seeds seeds.txt --restart 0.15 --gpu-memory 400MB
awk 'NR > 1 && NR % 50 == 0 { print "D" NR % 5000 "\t" $1 }' large.tsv >hits.tsv
same_bytes scan large.tsv hits.tsv --directed large --bipartite hits=drug,gene --seeds seeds.txt
same_bytes rank large.tsv hits.tsv --directed large --bipartite hits=drug,gene --seeds seeds.txt

if [[ -d $DATA/human ]]; then
  human=("$DATA"/human/{ppi,pathways,coexpression}.tsv.gz)
  same_bytes scan "${human[@]}"
  same_bytes scan "$DATA"/yeast/{biogrid,krogan_core}.tsv --cut zscore --edge-weighting entropy
  TIMEFORMAT='  wall %R s'
  for device in cuda cuda cuda cpu; do
    time stratawalk scan "${human[@]}" --device $device -o all.gmt 2>&1 | tail -n 1
  done
  figures cuda 20000 "${human[@]}"
else
  echo "skipped: the human multiplex is not in $DATA"
fi
figures cuda 20000 100000,3,20
figures cuda 20000 1000000,3,20
figures cpu 2000 1000000,3,20
figures cuda 20000 1000000,5,40
