#!/usr/bin/env bash
# compare.sh WORMFOLD THROUGH_MPI THROUGH_API: times both programs from start to exit.
set -euo pipefail
export LC_ALL=C TIMEFORMAT='%R %U %S'

repeats=5
echo "Offloaded allreduce of 64 KiB on mesh:8x8, in seconds, best of $repeats"
printf '%5s %10s %10s %6s %10s %10s %6s\n' calls "MPI wall" "API wall" ratio "MPI CPU" "API CPU" ratio
for calls in 1 4; do
  # In turns, so that a busy spell of the machine slows both.
  for ((run = 0; run < repeats; ++run)); do
    time "$1" mpirun --quiet --topology mesh:8x8 --algorithm offload "$2" $calls
    time "$3" $calls
  done 2>&1 | awk -v calls=$calls '
    NF != 3 { print; exit 1 }
    { mpi = NR % 2 }
    NR <= 2 || $1 < wall[mpi] { wall[mpi] = $1 }
    NR <= 2 || $2 + $3 < cpu[mpi] { cpu[mpi] = $2 + $3 }
    END {
      printf "%5d %10.2f %10.2f %6.2f %10.2f %10.2f %6.2f\n",
        calls, wall[1], wall[0], wall[1] / wall[0], cpu[1], cpu[0], cpu[1] / cpu[0]
    }'
done
