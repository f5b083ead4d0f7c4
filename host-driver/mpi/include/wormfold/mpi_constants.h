/* The types and constants of mpi.h. */
#ifndef WORMFOLD_MPI_CONSTANTS_H
#define WORMFOLD_MPI_CONSTANTS_H

#include <stddef.h>
#include <stdint.h>

#define MPI_VERSION 4
#define MPI_SUBVERSION 0

typedef ptrdiff_t MPI_Aint;
typedef long long MPI_Offset;
typedef long long MPI_Count;

/* A handle is a small number. Each kind has a type of its own, so that they cannot be mixed up. */
typedef struct wormfold_mpi_comm* MPI_Comm;
typedef struct wormfold_mpi_datatype* MPI_Datatype;
typedef struct wormfold_mpi_errhandler* MPI_Errhandler;
typedef struct wormfold_mpi_group* MPI_Group;
typedef struct wormfold_mpi_info* MPI_Info;
typedef struct wormfold_mpi_message* MPI_Message;
typedef struct wormfold_mpi_op* MPI_Op;
typedef struct wormfold_mpi_request* MPI_Request;

typedef struct MPI_Status {
  int MPI_SOURCE;
  int MPI_TAG;
  int MPI_ERROR;
  size_t wormfold_bytes;
} MPI_Status;

typedef void MPI_User_function(void* invec, void* inoutvec, int* len, MPI_Datatype* datatype);
typedef void MPI_Comm_errhandler_function(MPI_Comm* comm, int* errorcode, ...);
typedef int MPI_Comm_copy_attr_function(MPI_Comm oldcomm, int keyval, void* extra_state,
                                        void* value_in, void* value_out, int* flag);
typedef int MPI_Comm_delete_attr_function(MPI_Comm comm, int keyval, void* value,
                                          void* extra_state);

/* NOLINTBEGIN(performance-no-int-to-ptr) */
#define MPI_COMM_NULL ((MPI_Comm)0)
#define MPI_COMM_WORLD ((MPI_Comm)1)
#define MPI_COMM_SELF ((MPI_Comm)2)

#define MPI_GROUP_NULL ((MPI_Group)0)
#define MPI_GROUP_EMPTY ((MPI_Group)1)

#define MPI_INFO_NULL ((MPI_Info)0)
#define MPI_INFO_ENV ((MPI_Info)1)

#define MPI_REQUEST_NULL ((MPI_Request)0)

#define MPI_MESSAGE_NULL ((MPI_Message)0)
#define MPI_MESSAGE_NO_PROC ((MPI_Message)1)

#define MPI_ERRHANDLER_NULL ((MPI_Errhandler)0)
#define MPI_ERRORS_ARE_FATAL ((MPI_Errhandler)1)
#define MPI_ERRORS_RETURN ((MPI_Errhandler)2)
#define MPI_ERRORS_ABORT ((MPI_Errhandler)3)

#define MPI_OP_NULL ((MPI_Op)0)
#define MPI_SUM ((MPI_Op)1)
#define MPI_PROD ((MPI_Op)2)
#define MPI_MIN ((MPI_Op)3)
#define MPI_MAX ((MPI_Op)4)
#define MPI_LAND ((MPI_Op)5)
#define MPI_LOR ((MPI_Op)6)
#define MPI_LXOR ((MPI_Op)7)
#define MPI_BAND ((MPI_Op)8)
#define MPI_BOR ((MPI_Op)9)
#define MPI_BXOR ((MPI_Op)10)
#define MPI_MINLOC ((MPI_Op)11)
#define MPI_MAXLOC ((MPI_Op)12)

#define MPI_DATATYPE_NULL ((MPI_Datatype)0)
#define MPI_CHAR ((MPI_Datatype)1)
#define MPI_SIGNED_CHAR ((MPI_Datatype)2)
#define MPI_UNSIGNED_CHAR ((MPI_Datatype)3)
#define MPI_SHORT ((MPI_Datatype)4)
#define MPI_UNSIGNED_SHORT ((MPI_Datatype)5)
#define MPI_INT ((MPI_Datatype)6)
#define MPI_UNSIGNED ((MPI_Datatype)7)
#define MPI_LONG ((MPI_Datatype)8)
#define MPI_UNSIGNED_LONG ((MPI_Datatype)9)
#define MPI_LONG_LONG_INT ((MPI_Datatype)10)
#define MPI_UNSIGNED_LONG_LONG ((MPI_Datatype)11)
#define MPI_INT8_T ((MPI_Datatype)12)
#define MPI_INT16_T ((MPI_Datatype)13)
#define MPI_INT32_T ((MPI_Datatype)14)
#define MPI_INT64_T ((MPI_Datatype)15)
#define MPI_UINT8_T ((MPI_Datatype)16)
#define MPI_UINT16_T ((MPI_Datatype)17)
#define MPI_UINT32_T ((MPI_Datatype)18)
#define MPI_UINT64_T ((MPI_Datatype)19)
#define MPI_AINT ((MPI_Datatype)20)
#define MPI_OFFSET ((MPI_Datatype)21)
#define MPI_COUNT ((MPI_Datatype)22)
#define MPI_FLOAT ((MPI_Datatype)23)
#define MPI_DOUBLE ((MPI_Datatype)24)
#define MPI_LONG_DOUBLE ((MPI_Datatype)25)
#define MPI_C_BOOL ((MPI_Datatype)26)
#define MPI_CXX_BOOL ((MPI_Datatype)27)
#define MPI_C_COMPLEX ((MPI_Datatype)28)
#define MPI_C_DOUBLE_COMPLEX ((MPI_Datatype)29)
#define MPI_C_LONG_DOUBLE_COMPLEX ((MPI_Datatype)30)
#define MPI_CXX_FLOAT_COMPLEX ((MPI_Datatype)31)
#define MPI_CXX_DOUBLE_COMPLEX ((MPI_Datatype)32)
#define MPI_CXX_LONG_DOUBLE_COMPLEX ((MPI_Datatype)33)
#define MPI_SHORT_INT ((MPI_Datatype)34)
#define MPI_2INT ((MPI_Datatype)35)
#define MPI_LONG_INT ((MPI_Datatype)36)
#define MPI_FLOAT_INT ((MPI_Datatype)37)
#define MPI_DOUBLE_INT ((MPI_Datatype)38)
#define MPI_LONG_DOUBLE_INT ((MPI_Datatype)39)
#define MPI_BYTE ((MPI_Datatype)40)
#define MPI_WCHAR ((MPI_Datatype)41)
#define MPI_PACKED ((MPI_Datatype)42)
#define MPI_LONG_LONG MPI_LONG_LONG_INT
#define MPI_C_FLOAT_COMPLEX MPI_C_COMPLEX

#define MPI_BOTTOM ((void*)0)
#define MPI_IN_PLACE ((void*)1)
#define MPI_STATUS_IGNORE ((MPI_Status*)0)
#define MPI_STATUSES_IGNORE ((MPI_Status*)0)
#define MPI_UNWEIGHTED ((int*)4)
#define MPI_WEIGHTS_EMPTY ((int*)8)
/* NOLINTEND(performance-no-int-to-ptr) */

#define MPI_ANY_SOURCE (-1)
#define MPI_ANY_TAG (-1)
#define MPI_PROC_NULL (-2)
#define MPI_ROOT (-3)
#define MPI_UNDEFINED (-32766)

#define MPI_MAX_PROCESSOR_NAME 256
#define MPI_MAX_LIBRARY_VERSION_STRING 256
#define MPI_MAX_ERROR_STRING 512
#define MPI_MAX_OBJECT_NAME 128
#define MPI_MAX_INFO_KEY 255
#define MPI_MAX_INFO_VAL 1024

#define MPI_THREAD_SINGLE 0
#define MPI_THREAD_FUNNELED 1
#define MPI_THREAD_SERIALIZED 2
#define MPI_THREAD_MULTIPLE 3

#define MPI_IDENT 0
#define MPI_CONGRUENT 1
#define MPI_SIMILAR 2
#define MPI_UNEQUAL 3

#define MPI_CART 1
#define MPI_GRAPH 2
#define MPI_DIST_GRAPH 3

#define MPI_COMM_TYPE_SHARED 1

#define MPI_ORDER_C 1
#define MPI_ORDER_FORTRAN 2

#define MPI_KEYVAL_INVALID 0
#define MPI_TAG_UB 1
#define MPI_HOST 2
#define MPI_IO 3
#define MPI_WTIME_IS_GLOBAL 4
#define MPI_LASTUSEDCODE 5
#define MPI_APPNUM 6
#define MPI_UNIVERSE_SIZE 7

#define MPI_COMBINER_NAMED 0
#define MPI_COMBINER_DUP 1
#define MPI_COMBINER_CONTIGUOUS 2
#define MPI_COMBINER_VECTOR 3
#define MPI_COMBINER_HVECTOR 4
#define MPI_COMBINER_INDEXED 5
#define MPI_COMBINER_HINDEXED 6
#define MPI_COMBINER_INDEXED_BLOCK 7
#define MPI_COMBINER_HINDEXED_BLOCK 8
#define MPI_COMBINER_STRUCT 9
#define MPI_COMBINER_SUBARRAY 10
#define MPI_COMBINER_RESIZED 11

#define MPI_SUCCESS 0
#define MPI_ERR_BUFFER 1
#define MPI_ERR_COUNT 2
#define MPI_ERR_TYPE 3
#define MPI_ERR_TAG 4
#define MPI_ERR_COMM 5
#define MPI_ERR_RANK 6
#define MPI_ERR_REQUEST 7
#define MPI_ERR_ROOT 8
#define MPI_ERR_GROUP 9
#define MPI_ERR_OP 10
#define MPI_ERR_TOPOLOGY 11
#define MPI_ERR_DIMS 12
#define MPI_ERR_ARG 13
#define MPI_ERR_UNKNOWN 14
#define MPI_ERR_TRUNCATE 15
#define MPI_ERR_OTHER 16
#define MPI_ERR_INTERN 17
#define MPI_ERR_PENDING 18
#define MPI_ERR_IN_STATUS 19
#define MPI_ERR_KEYVAL 20
#define MPI_ERR_NO_MEM 21
#define MPI_ERR_INFO 22
#define MPI_ERR_INFO_KEY 23
#define MPI_ERR_INFO_VALUE 24
#define MPI_ERR_INFO_NOKEY 25
#define MPI_ERR_NOT_SAME 26
#define MPI_ERR_UNSUPPORTED_OPERATION 27
/* The library raises none of the rest, but programs use them as codes of their own. */
#define MPI_ERR_VALUE_TOO_LARGE 28
#define MPI_ERR_PROC_ABORTED 29
#define MPI_ERR_BASE 30
#define MPI_ERR_SIZE 31
#define MPI_ERR_DISP 32
#define MPI_ERR_ASSERT 33
#define MPI_ERR_LOCKTYPE 34
#define MPI_ERR_WIN 35
#define MPI_ERR_RMA_ATTACH 36
#define MPI_ERR_RMA_CONFLICT 37
#define MPI_ERR_RMA_FLAVOR 38
#define MPI_ERR_RMA_RANGE 39
#define MPI_ERR_RMA_SHARED 40
#define MPI_ERR_RMA_SYNC 41
#define MPI_ERR_FILE 42
#define MPI_ERR_ACCESS 43
#define MPI_ERR_AMODE 44
#define MPI_ERR_BAD_FILE 45
#define MPI_ERR_CONVERSION 46
#define MPI_ERR_DUP_DATAREP 47
#define MPI_ERR_UNSUPPORTED_DATAREP 48
#define MPI_ERR_FILE_EXISTS 49
#define MPI_ERR_FILE_IN_USE 50
#define MPI_ERR_NO_SUCH_FILE 51
#define MPI_ERR_NO_SPACE 52
#define MPI_ERR_QUOTA 53
#define MPI_ERR_READ_ONLY 54
#define MPI_ERR_IO 55
#define MPI_ERR_NAME 56
#define MPI_ERR_PORT 57
#define MPI_ERR_SERVICE 58
#define MPI_ERR_SPAWN 59
#define MPI_ERR_SESSION 60
#define MPI_ERR_LASTCODE 61

#endif
