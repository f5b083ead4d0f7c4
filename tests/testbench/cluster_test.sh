#!/usr/bin/env bash
# Runs a sweep in parts, as docs/sweeps.md shows, and compares the merged CSV with a plain run's.
#   cluster_test.sh parallel|slurm WORMFOLD
# For Slurm it starts a cluster of one node, which takes root. That lives in namespaces of its own,
# so it has no network but a private loopback, and no process of it outlives the test.
set -euo pipefail
tool=$1
wormfold=$(readlink -f "$2")
root=$(dirname "$(readlink -f "$0")")/../..

if [[ $tool == slurm && $$ != 1 ]]; then
  exec unshare --net --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
PATH=$(dirname "$wormfold"):$PATH

cat >load.toml <<'END'
command = "traffic"
topology = "mesh:3x3"
cycles = 2000
seeds = 3
[grid]
load = [0.1, 0.2, 0.3, 0.4]
END
wormfold sweep load.toml --out plain.csv >/dev/null

start_slurm() {
  hostname localhost
  ip link set lo up
  # With no address but 127.0.0.1, the resolver would answer Slurm that there is no IPv4.
  ip address add 127.0.0.2/8 dev lo
  chmod 755 .
  mkdir state spool
  mungekey --create --keyfile "$work/munge.key"
  munged --socket "$work/munge.socket" --key-file "$work/munge.key" --pid-file "$work/munge.pid" \
    --log-file "$work/munge.log" --seed-file "$work/munge.seed"
  export SLURM_CONF=$work/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=ALL Default=YES
END
  slurmctld
  slurmd
  for _ in {1..60}; do
    [[ $(sinfo --noheader --format %t) != idle ]] || return 0
    sleep 1
  done
  cat ./*.log
  return 1
}

if [[ $tool == slurm ]]; then
  start_slurm
  "$root/tests/manual/follow.sh" "$root/docs/sweeps.md" Slurm
  [[ $(cat slurm-*_*.out | grep -c '^ran  *[12]$') == 8 ]]
  scontrol shutdown
else
  HOME=$work "$root/tests/manual/follow.sh" "$root/docs/sweeps.md" "GNU parallel"
fi
cmp plain.csv load.csv
echo "The parts that $tool ran merge into the CSV of a plain run."
