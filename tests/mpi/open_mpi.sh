#!/usr/bin/env bash
# open_mpi.sh SOURCE RANKS [ARGS]: builds a program with Open MPI and runs it on this machine alone.
# It passes only if it tests MPI, and not Wormfold's MPI. Status 77 means that Open MPI is missing.
set -euo pipefail

source=$1 ranks=$2
shift 2
compiler=mpicc.openmpi
[[ $source == *.c ]] || compiler=mpicxx.openmpi
{ command -v $compiler && command -v mpirun.openmpi; } >/dev/null || exit 77

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
$compiler -DOMPI_SKIP_MPICXX "$source" -lm -o program
TMPDIR=$folder mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none -n "$ranks" \
  --mca plm isolated --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader \
  --mca btl_vader_single_copy_mechanism none --mca mpi_yield_when_idle 1 ./program "$@"
