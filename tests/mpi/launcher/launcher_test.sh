#!/usr/bin/env bash
# launcher_test.sh BIN SCENARIOS CASE: one test of wormfold mpirun or the compiler wrappers.
set -euo pipefail

bin=$1 scenarios=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
touch out err

fail() {
  printf 'FAILED: %s\n--- standard output\n' "$*"
  head -n 40 out
  echo "--- standard error"
  head -n 40 err
  exit 1
}

# expect STATUS COMMAND...: leaves what it printed in the files out and err.
expect() {
  local status=0
  "${@:2}" >out 2>err || status=$?
  ((status == $1)) || fail "${*:2} gave status $status, not $1"
}

# scenario STATUS NAME [OPTIONS]: on a 2x2 mesh.
scenario() {
  expect "$1" "$bin/wormfold" mpirun --topology mesh:2x2 "${@:3}" "$scenarios" "$2"
}

# holds FILE LINE...: those lines and nothing else.
holds() {
  [[ $(<"$1") == "$(printf '%s\n' "${@:2}")" ]] || fail "$1 should be: ${*:2}"
}

says() {
  grep -qE -- "$1" "${2:-err}" || fail "${2:-err} lacks: $1"
}

is_alive() {
  [[ $(cat "/proc/$1/stat" 2>/dev/null) =~ \)\ [^Z] ]]
}

test_whole_lines_in_simulated_order() {
  scenario 0 lines -n 3 --quiet
  head -n 3 out >first
  holds first "rank 2 in cycle 100" "rank 1 in cycle 200" "rank 0 in cycle 300"
  tail -n +4 out | sort >rest
  holds rest "unfinished 0" "unfinished 1" "unfinished 2"
  holds err "error of 2" "error of 1" "error of 0"

  "$bin/wormfold" mpirun -n 2 --quiet "$scenarios" lines 2>&1 | sed -n 1,4p >both
  holds both "rank 1 in cycle 100" "error of 1" "rank 0 in cycle 200" "error of 0"

  scenario 0 flood
  (($(grep -cE '^line [0-9]+ of rank [0-3]$' out) == 80000)) || fail "lines were lost or broken"
}

test_rank_0_gets_standard_input() {
  scenario 0 input <<<"17 18 19 20"
  holds out "rank 0 read 17"
  scenario 0 input <&-
  holds out
}

test_clocks_show_simulated_time() {
  scenario 0 clocks -n 1
  holds out 2.000000000 "2 1500000" "946684802 2000" "946684802 2003000"
  scenario 0 clocks -n 1 --clock-mhz 250 --json
  says '"simulated_cycles": 5007500[0-9]{2},' out
  scenario 0 rarer_clocks -n 1
  holds out "123 40500" 123.04
  scenario 0 timeouts -n 1
  holds out 0.0020 0.0050 0.0080 0.0080
  scenario 0 polls -n 1
  holds out "25 cycles"
  scenario 3 endless_poll --max-cycles 500
  says "ranks 0-3: in MPI_Iprobe"
}

test_an_allocator_may_read_the_clock() {
  cat >program.c <<'END'
#include <mpi.h>
#include <time.h>
void* __libc_malloc(size_t);
static volatile int is_locked;
void* malloc(size_t bytes) {
  if (is_locked++) __builtin_trap();
  time(NULL);
  is_locked = 0;
  return __libc_malloc(bytes);
}
int main(void) { return MPI_Init(0, 0) + !malloc(1) + !malloc(1) + MPI_Finalize(); }
END
  expect 0 "$bin/wormfold-mpicc" -fno-builtin program.c
  expect 0 "$bin/wormfold" mpirun -n 2 ./a.out
}

test_every_run_gives_the_same_bytes() {
  for run in one other; do
    "$bin/wormfold" mpirun -n 8 --stall-rate 0.1 "$bin/mpi-hypercube-allgather" >$run 2>&1
  done
  says "took [0-9]+ cycles" one
  cmp one other
}

test_ranks_share_nothing_that_a_library_set_up() {
  cat >library.c <<'END'
#include <fcntl.h>
static int file;
__attribute__((constructor)) static void start(void) { file = open("letters", O_RDONLY); }
int letters(void) { return file; }
END
  cat >program.c <<'END'
#include <mpi.h>
#include <unistd.h>
int letters(void);
int main(void) {
  char line[] = "?\n";
  MPI_Init(0, 0);
  if (read(letters(), line, 1) != 1 || write(1, line, 2) != 2) return 1;
  return MPI_Finalize();
}
END
  echo ABC >letters
  cc -shared -fPIC library.c -o libletters.so
  local mpi
  read -ra mpi < <(echo "$("$bin/wormfold-mpicc" -showme:compile) $("$bin/wormfold-mpicc" -showme:link)")
  cc program.c "${mpi[@]}" "$PWD/libletters.so" -o program
  expect 0 "$bin/wormfold" mpirun -n 3 --quiet ./program
  holds out A A A
}

test_forked_ranks_act_as_those_that_are_loaded() {
  "$bin/wormfold" mpirun -n 3 "$scenarios" lines >forked 2>&1
  "$bin/wormfold" mpirun -n 3 env "$scenarios" lines >loaded 2>&1
  cmp forked loaded

  # A script runs for each rank, even if the program takes its place and its name.
  # shellcheck disable=SC2016
  printf '#!/usr/bin/env bash\necho script\nexec -a "$0" "$1" sum\n' >script
  chmod +x script
  expect 0 "$bin/wormfold" mpirun -n 3 ./script "$scenarios"
  holds out script script script "3 ranks add up to 3"

  # So does what a program does before it loads MPI.
  cat >late.c <<'END'
#include <dlfcn.h>
#include <unistd.h>
int main(int argc, char** argv) {
  return write(1, "program\n", 8) != 8 || !dlopen(argv[argc - 1], RTLD_NOW);
}
END
  cc late.c -o late
  expect 0 "$bin/wormfold" mpirun -n 3 ./late "$bin/../lib/libwormfold_mpi.so"
  holds out program program program
}

test_the_profile_counts_calls_that_take_no_cycles() {
  scenario 0 notes --json
  tr -d ' \n' <out >flat
  says '"call":"MPI_Irecv","calls":8,"cycles":0,' flat
  says '"call":"MPI_Wait","calls":8,' flat
}

test_freed_communicators_and_requests_leave_nothing_behind() {
  scenario 0 churn -n 2 --algorithm offload
}

test_the_profile_says_what_was_offloaded_and_why_not() {
  scenario 0 paths --algorithm offload
  holds out "4 ranks add up to 6"
  says "^MPIX_Compute +4 +1002 +1003$"
  says "^MPI_Allreduce +1 +offload "
  says "^MPI_Gather +1 .* the routers have no gather"
  says "^MPI_Scan +1 .* the routers have no long double"
  scenario 0 paths --algorithm ring
  says "^MPI_Allreduce +1 +ring "
  says "^MPI_Scan +1 .* ring was asked for, but scan has no such algorithm"

  scenario 0 paths --algorithm software --profile profile.json
  holds err
  says '"cycles": 4006' profile.json
  says '"reason": "software was asked for' profile.json
  ! grep -q '"offloaded": true' profile.json || fail "something was offloaded"
  scenario 0 paths --algorithm software --json
  holds err "4 ranks add up to 6"
  [[ $(head -c 1 out) == "{" ]] || fail "standard output is not the JSON object alone"
}

test_a_freed_communicator_returns_its_channel() {
  scenario 0 channels --algorithm offload
  says "^MPI_Barrier +[0-9]+ +offload "
  says "^MPI_Barrier .*channel"
  says "^MPI_Bcast +20 +offload "
  says "^MPI_Barrier_init +20 +offload "
}

test_a_crash_or_an_early_exit_names_the_rank_and_call() {
  ulimit -c 0
  scenario 139 crash --profile profile.json
  says "rank 2 was ended by signal 11 .* after MPI_Barrier"
  says '"status": "failed"' profile.json
  scenario 137 crash_in_operator
  says "rank [0-3] was ended by signal 9 .* in MPI_Allreduce"
  scenario 137 killed_out_of_turn
  says "rank 1 was ended by signal 9 .* in MPI_Recv"
  scenario 14 abort_out_of_turn
  says "rank 1 called MPI_Abort with code 14"
  scenario 1 early_exit
  says "rank 1 exited with status 0 after MPI_Comm_size, without calling MPI_Finalize"
  scenario 5 late_exit -n 2
  holds out "rank 0 went on"
  says "rank 1 exited with status 5 after MPI_Finalize"
  scenario 42 abort_job
  holds out "last words"
  says "rank 3 called MPI_Abort with code 42"

  # shellcheck disable=SC2016
  expect 1 "$bin/wormfold" mpirun -n 2 sh -c 'mkdir first 2>/dev/null || exec "$0" sum' "$scenarios"
  says "rank [01] exited without calling MPI_Init"
}

test_an_error_in_a_call_says_what_was_wrong() {
  scenario 1 bad_rank
  says "failed in MPI_Send with MPI_ERR_RANK: destination 9 is outside .* 0 to 3"
  scenario 1 stale_handle
  says "failed in MPI_Barrier with MPI_ERR_COMM: the communicator was freed"
  scenario 1 too_long
  says "failed in MPI_Bcast with MPI_ERR_COUNT: .*1 GiB"
  scenario 1 other_thread
  says "failed in MPI_Barrier .*MPI_THREAD_FUNNELED"
}

test_a_mismatch_or_a_deadlock_names_the_ranks_and_calls() {
  for algorithm in offload software; do
    scenario 1 mismatch --algorithm $algorithm
    says "MPI_ERR_NOT_SAME.*rank 2 called broadcast"
    says "rank [013] called allreduce"
    scenario 0 mismatched_split --algorithm $algorithm
  done
  scenario 3 deadlock
  says "rank 0: in MPI_Recv: receive of up to 4 bytes from rank 1 with tag 7"
  says "ranks 1-3: in MPI_Barrier"
}

test_bad_options_are_refused() {
  scenario 2 sum -n 5
  says "--ranks: each rank needs a node, and there are only 4"
  scenario 2 sum -np 2
  says "write -n in place of -np"
  scenario 2 sum -n 2 --nodes 0,1,2
  scenario 2 sum --algorithm fastest
  scenario 2 sum --profile missing/profile.json
  holds out
  expect 2 "$bin/wormfold" mpirun -n 2 ./absent
  says "cannot run './absent': No such file"
}

# signal_launcher SIGNAL SCENARIO PROCESSES: once that many have printed their ids.
signal_launcher() {
  local status=0
  : >out
  "$bin/wormfold" mpirun -n 4 "$scenarios" "$2" >>out &
  until (($(wc -l <out) == $3)); do sleep 0.05; done
  kill "-$1" $!
  wait $! || status=$?
  ((status == 128 + $(kill -l "$1"))) || fail "SIG$1 gave status $status"
}

none_is_alive() {
  local process
  while read -r process; do ! is_alive "$process" || return 1; done <out
}

test_no_process_outlives_the_launcher() {
  scenario 0 leave_child
  (($(wc -l <out) == 8)) || fail "some process did not start"
  none_is_alive || fail "a process is left"

  signal_launcher TERM hang_with_child 8
  none_is_alive || fail "a process is left after SIGTERM"

  # Here it is the kernel that ends the ranks, a moment later.
  signal_launcher KILL hang 4
  SECONDS=0
  until none_is_alive; do
    ((SECONDS < 20)) || fail "a process is left after SIGKILL"
    sleep 0.05
  done
}

test_a_program_runs_as_one_rank_without_it() {
  expect 0 "$scenarios" sum
  holds out "1 ranks add up to 0"
  holds err
  expect 1 "$scenarios" bad_rank
}

test_1024_ranks_run_with_few_open_files() {
  ulimit -n 32
  expect 0 "$bin/wormfold" mpirun -n 1024 "$scenarios" sum
  holds out "1024 ranks add up to 523776"
  says "on mesh:32x32"

  # The most that there can be get as far as starting.
  expect 2 "$bin/wormfold" mpirun -n 8192 ./absent
  says "cannot run './absent'"
}

test_what_is_out_of_scope_fails_to_build_with_the_reason() {
  local use
  for use in "MPI_Win_fence(0, 0);=one-sided" "MPI_File file;=no MPI files" \
    "MPI_Comm_get_parent(0);=cannot spawn"; do
    printf '#include <mpi.h>\nint main(void) { %s }\n' "${use%=*}" >program.c
    expect 1 "$bin/wormfold-mpicc" program.c
    says "error: Wormfold's MPI .*${use#*=}"
  done

  cat >window.c <<'END'
#include <mpi.h>
void make_window(MPI_Win* window) { MPI_Win_create(0, 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, window); }
int main(void) {
  if (REACHED) make_window(0);
  return MPI_Init(0, 0) + MPI_Finalize();
}
END
  expect 1 "$bin/wormfold-mpicc" -DREACHED=1 window.c
  says "Wormfold's MPI has no one-sided"
  says "undefined .*MPI_Win_create_is_one_sided_communication"
  expect 0 "$bin/wormfold-mpicc" -DREACHED=0 window.c
  expect 0 ./a.out
}

test_cmake_finds_mpi_through_the_wrappers() {
  cat >program.cpp <<'END'
#include <mpi.h>
#include <chrono>
#include <cstdio>
#include <thread>
int main() {
  MPI_Init(nullptr, nullptr);
  std::this_thread::sleep_for(std::chrono::hours{1});
  std::printf("%ld\n", static_cast<long>(std::chrono::steady_clock::now().time_since_epoch().count()));
  return MPI_Finalize();
}
END
  cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(user C CXX)
find_package(MPI 4.0 REQUIRED COMPONENTS C CXX)
add_executable(program program.cpp)
target_link_libraries(program PRIVATE MPI::MPI_CXX)
END
  expect 0 cmake -B build -DMPI_C_COMPILER="$bin/wormfold-mpicc" \
    -DMPI_CXX_COMPILER="$bin/wormfold-mpicxx"
  expect 0 cmake --build build
  expect 0 "$bin/wormfold" mpirun -n 2 build/program
  holds out 3600000000000 3600000000000
}

"$3"
