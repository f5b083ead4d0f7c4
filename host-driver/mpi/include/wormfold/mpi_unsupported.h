/* The parts of MPI that Wormfold leaves out. A program that uses one fails to build, with the
   reason. */
#ifndef WORMFOLD_MPI_UNSUPPORTED_H
#define WORMFOLD_MPI_UNSUPPORTED_H

/* Making a window compiles with a warning, and fails to link if the program can reach the call.
   Suites of benchmarks keep such calls in files that their other programs share. */
typedef struct wormfold_mpi_win* MPI_Win;
#define MPI_WIN_NULL ((MPI_Win)0)

#define WORMFOLD_NO_WINDOWS(name, ...)                                                    \
  int name(__VA_ARGS__) __asm__(#name "_is_one_sided_communication_which_Wormfold_lacks") \
      __attribute__((deprecated("Wormfold's MPI has no one-sided communication")))
WORMFOLD_NO_WINDOWS(MPI_Win_create, void*, MPI_Aint, int, MPI_Info, MPI_Comm, MPI_Win*);
WORMFOLD_NO_WINDOWS(MPI_Win_create_dynamic, MPI_Info, MPI_Comm, MPI_Win*);
WORMFOLD_NO_WINDOWS(MPI_Win_allocate, MPI_Aint, int, MPI_Info, MPI_Comm, void*, MPI_Win*);
WORMFOLD_NO_WINDOWS(MPI_Win_allocate_shared, MPI_Aint, int, MPI_Info, MPI_Comm, void*, MPI_Win*);
WORMFOLD_NO_WINDOWS(MPI_Win_attach, MPI_Win, void*, MPI_Aint);
WORMFOLD_NO_WINDOWS(MPI_Win_detach, MPI_Win, const void*);
WORMFOLD_NO_WINDOWS(MPI_Win_free, MPI_Win*);

/* The rest fails to compile. A program cannot use it without naming something below. */
#define WORMFOLD_NO_RMA _Pragma("GCC error \"Wormfold's MPI has no one-sided communication\"") int
#define MPI_Win_fence WORMFOLD_NO_RMA
#define MPI_Win_start WORMFOLD_NO_RMA
#define MPI_Win_post WORMFOLD_NO_RMA
#define MPI_Win_lock WORMFOLD_NO_RMA
#define MPI_Win_lock_all WORMFOLD_NO_RMA
#define MPI_Put WORMFOLD_NO_RMA
#define MPI_Get WORMFOLD_NO_RMA
#define MPI_Accumulate WORMFOLD_NO_RMA

#define WORMFOLD_NO_FILES _Pragma("GCC error \"Wormfold's MPI has no MPI files; use stdio\"") int
#define MPI_File WORMFOLD_NO_FILES
#define MPI_File_open WORMFOLD_NO_FILES
#define MPI_File_delete WORMFOLD_NO_FILES

#define WORMFOLD_NO_SPAWN _Pragma("GCC error \"Wormfold's MPI cannot spawn or connect jobs\"") int
#define MPI_Comm_spawn WORMFOLD_NO_SPAWN
#define MPI_Comm_spawn_multiple WORMFOLD_NO_SPAWN
#define MPI_Comm_get_parent WORMFOLD_NO_SPAWN
#define MPI_Comm_accept WORMFOLD_NO_SPAWN
#define MPI_Comm_connect WORMFOLD_NO_SPAWN
#define MPI_Comm_join WORMFOLD_NO_SPAWN
#define MPI_Open_port WORMFOLD_NO_SPAWN

#endif
