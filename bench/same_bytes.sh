# Sourced by the parts of gpu_check.sh.

# Usage: same_bytes COMMAND ARGUMENT... Fails unless both devices write the same, and shows each one's time.
same_bytes() {
  echo "${*##*/}"
  for device in cuda cpu; do
    stratawalk "$@" --device $device -o $device.out 2>&1 | tail -n 1 | sed 's/^/  /'
  done
  cmp cpu.out cuda.out
}
