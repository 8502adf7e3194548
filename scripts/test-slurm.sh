#!/usr/bin/env bash
# Tests --slurm on a one-node Slurm of its own, on loopback: scripts/test-slurm.sh [RNGCRUSH]
# It needs python3 and Debian's slurmctld, slurmd, slurm-client and munge. It touches no other cluster.
set -euo pipefail
rngcrush=$(realpath "${1:-$(dirname "$0")/../target/release/rngcrush}")
PATH=$PATH:/usr/sbin
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SCANCEL_@}" "${!SQUEUE_@}" "${!SINFO_@}"

# Slurm listens on the address of the host's name. Where that is not loopback, the test takes a name of its own.
address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }') || true
if [[ $address != 127.* ]]; then
    [ "$(hostname)" != localhost ] || { echo "test-slurm.sh: localhost is not a loopback address" >&2 && exit 1; }
    exec unshare --uts sh -c 'hostname localhost && exec "$0" "$1"' "$0" "$rngcrush"
fi

home=$(mktemp -d /tmp/rngcrush-slurm.XXXXXX)
export SLURM_CONF=$home/slurm.conf
daemons=()

finish() {
    status=$?
    set +e
    if [ $status -ne 0 ]; then tail -n 20 "$home"/*.log "$home"/*/cluster*/slurm/*.out >&2; fi
    if [ ${#daemons[@]} -gt 0 ]; then
        if [ $status -ne 0 ]; then timeout 10 scancel --user="$(id -un)" && sleep 2; fi
        disown -a
        kill -KILL "${daemons[@]}"
    fi
    rm -rf "$home"
    exit $status
}
trap finish EXIT

fail() {
    echo "test-slurm.sh: $*" >&2
    exit 1
}

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 120))
    until "${@:2}"; do
        [ $SECONDS -lt $deadline ] || fail "gave up waiting for $1"
        sleep 0.2
    done
}

start_cluster() {
    local host ports
    host=$(hostname -s)
    read -ra ports < <(python3 -c '
import socket
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(each.getsockname()[1] for each in sockets))')
    mkdir "$home/state" "$home/spool"
    cat >"$SLURM_CONF" <<CONFIG
ClusterName=rngcrush
SlurmctldHost=$host($address)
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$home/munge.socket
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MailProg=/bin/true
MessageTimeout=60
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=3
NodeName=$host NodeAddr=$address CPUs=3 RealMemory=8000
PartitionName=test Nodes=ALL Default=YES State=UP
CONFIG
    (umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
    munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
        --pid-file="$home/munged.pid" --seed-file="$home/munged.seed" >"$home/munged.log" 2>&1 &
    daemons+=($!)
    await munged test -S "$home/munge.socket"
    slurmctld -D -f "$SLURM_CONF" >"$home/slurmctld.log" 2>&1 &
    daemons+=($!)
    slurmd -D -f "$SLURM_CONF" -N "$host" >"$home/slurmd.log" 2>&1 &
    daemons+=($!)
    await "the node" node_is_idle
}

node_is_idle() { [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; }
queue_is_empty() { local tasks && tasks=$(squeue --noheader) && [ -z "$tasks" ]; }

# expect STATUS TEXT ARGUMENT...: rngcrush must exit so, and say that.
expect() {
    local status=0
    timeout 300 "$rngcrush" "${@:3}" >"$home/said.log" 2>&1 || status=$?
    [ $status -eq "$1" ] || fail "rngcrush ${*:3} exited with $status, not $1"
    grep -qF -- "$2" "$home/said.log" || fail "rngcrush ${*:3} did not say: $2"
}

# Every record of a folder, times aside.
records() {
    python3 -c '
import json, pathlib, sys
for path in sorted(pathlib.Path(sys.argv[1]).glob("*.json")):
    print(path.name, json.loads(path.read_text(), object_hook=lambda fields: {**fields, "seconds": 0}))' "$1"
}

start_cluster
mkdir "$home/it's \$(a) \"folder\""
cd "$home/it's \$(a) \"folder\""
results='cluster %j; $x'
campaign=(smallcrush pcg32 xorshift32 --view lsb --tests 5,8)
on_slurm=("${campaign[@]}" --results "$results" --slurm)

expect 1 "FAILS" "${campaign[@]}" --results here
expect 2 "nvalid partition" "${on_slurm[@]}" --sbatch=--partition=none

# Eight jobs in the three tasks that the cluster allows. They are held, so that one is surely cancelled before it ends.
expect 0 "8 jobs in 3 tasks" "${on_slurm[@]}" --sbatch=--hold
array=$(sed -n 's/^Submitted array \([0-9]*\).*/\1/p' "$home/said.log")
expect 0 "3 in the queue, 0 to submit" "${on_slurm[@]}"
scancel "${array}_1"
scontrol release "${array}_0,${array}_2"
await "the array" queue_is_empty
expect 1 "Incomplete: 3 jobs" summarize "$results"
[ "$(squeue --noheader --array --states=COMPLETED | wc -l)" -eq 2 ] || fail "a task that found a failure must succeed"

expect 1 "2 done, 0 in the queue, 1 to submit" "${on_slurm[@]}" --wait
grep -q "xorshift32 *FAILS systematically" "$home/said.log" || fail "--wait did not summarise"
[ "$(find "$results/slurm" -name '*.out' | wc -l)" -eq 3 ] || fail "three tasks should have run"
[ "$(records here | wc -l)" -eq 9 ] || fail "there should be eight records and a plan"
diff <(records here) <(records "$results") || fail "the array's records differ from an unbroken run's"
expect 1 "3 done, 0 in the queue, 0 to submit" "${on_slurm[@]}"

# A task that cannot run leaves its jobs missing, whatever was there before.
expect 2 "missing" "${on_slurm[@]}" --fresh --wait --sbatch=--export=ALL,RNGCRUSH_SIMD=none-such
echo "test-slurm.sh: passed"
