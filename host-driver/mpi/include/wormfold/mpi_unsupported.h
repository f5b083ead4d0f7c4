/* The parts of MPI that Wormfold leaves out. A program cannot use one without naming something
   below, and then fails to compile with the reason. */
#ifndef WORMFOLD_MPI_UNSUPPORTED_H
#define WORMFOLD_MPI_UNSUPPORTED_H

#define WORMFOLD_NO_RMA _Pragma("GCC error \"Wormfold's MPI has no one-sided communication\"") int
#define MPI_Win WORMFOLD_NO_RMA
#define MPI_Win_create WORMFOLD_NO_RMA
#define MPI_Win_create_dynamic WORMFOLD_NO_RMA
#define MPI_Win_allocate WORMFOLD_NO_RMA
#define MPI_Win_allocate_shared WORMFOLD_NO_RMA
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
