/* Starting and ending, inquiries, info objects and error handling. */
#include "check.h"

#define WORLD MPI_COMM_WORLD

static void inquiries(void) {
  char text[MPI_MAX_LIBRARY_VERSION_STRING + MPI_MAX_PROCESSOR_NAME];
  int length = 0, version = 0, subversion = 0;
  MPI_Get_version(&version, &subversion);
  CHECK(version == MPI_VERSION && subversion == MPI_SUBVERSION);
  MPI_Get_library_version(text, &length);
  CHECK(length > 0);
  MPI_Get_processor_name(text, &length);
  CHECK(length > 0 && length == (int)strlen(text));

  const double start = MPI_Wtime();
  CHECK(MPI_Wtick() > 0);
  while (MPI_Wtime() < start + 1e-5) continue;

  int* memory = NULL;
  MPI_Alloc_mem(sizeof(int), MPI_INFO_NULL, &memory);
  CHECK(memory != NULL && MPI_Free_mem(memory) == MPI_SUCCESS);
}

static void infos(void) {
  MPI_Info info, copy;
  char text[MPI_MAX_INFO_KEY + 1];
  int number = 0, found = 0;
  MPI_Info_create(&info);
  MPI_Info_set(info, "color", "red");
  MPI_Info_set(info, "shape", "round");
  MPI_Info_set(info, "color", "yellow");
  MPI_Info_dup(info, &copy);
  MPI_Info_delete(info, "color");
  MPI_Info_get(info, "color", 8, text, &found);
  CHECK(!found);
  MPI_Info_get_nthkey(info, 0, text);
  CHECK(strcmp(text, "shape") == 0);
  CHECK(class_of(MPI_Info_delete(info, "color")) == MPI_ERR_INFO_NOKEY);

  MPI_Info_get_nkeys(copy, &number);
  CHECK(number == 2);
  MPI_Info_get_valuelen(copy, "color", &number, &found);
  MPI_Info_get(copy, "color", 8, text, &found);
  CHECK(found && number == 6 && strcmp(text, "yellow") == 0);
#if MPI_VERSION >= 4
  number = 4;
  MPI_Info_get_string(copy, "color", &number, text, &found);
  CHECK(number == 7 && strcmp(text, "yel") == 0);
#endif
  MPI_Info_free(&info);
  MPI_Info_free(&copy);
  CHECK(info == MPI_INFO_NULL);
}

static void bad_arguments(void) {
  int value = 0, other = 0;
  MPI_Datatype uncommitted;
  MPI_Type_contiguous(2, MPI_SHORT, &uncommitted);
  CHECK(class_of(MPI_Send(&value, 1, MPI_INT, ranks, 0, WORLD)) == MPI_ERR_RANK);
  CHECK(class_of(MPI_Send(&value, 1, MPI_INT, 0, -5, WORLD)) == MPI_ERR_TAG);
  CHECK(class_of(MPI_Send(&value, -1, MPI_INT, 0, 0, WORLD)) == MPI_ERR_COUNT);
  CHECK(class_of(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD)) == MPI_ERR_BUFFER);
  CHECK(class_of(MPI_Send(&value, 1, MPI_DATATYPE_NULL, 0, 0, WORLD)) == MPI_ERR_TYPE);
  CHECK(class_of(MPI_Send(&value, 1, uncommitted, 0, 0, WORLD)) == MPI_ERR_TYPE);
  CHECK(class_of(MPI_Barrier(MPI_COMM_NULL)) == MPI_ERR_COMM);
  CHECK(class_of(MPI_Bcast(&value, 1, MPI_INT, ranks, WORLD)) == MPI_ERR_ROOT);
  CHECK(class_of(MPI_Allreduce(&value, &other, 1, MPI_FLOAT, MPI_BAND, WORLD)) == MPI_ERR_OP);
  CHECK(class_of(MPI_Cartdim_get(WORLD, &value)) == MPI_ERR_TOPOLOGY);
  MPI_Type_free(&uncommitted);

  MPI_Allreduce(&rank, &value, 1, MPI_INT, MPI_MAX, WORLD);
  CHECK(value == ranks - 1);
}

static MPI_Comm failed_on;
static int failed_with;

static void remember(MPI_Comm* comm, int* code, ...) {
  failed_on = *comm;
  failed_with = class_of(*code);
}

static void own_errors(void) {
  MPI_Comm parent, child;
  MPI_Errhandler handler;
  MPI_Comm_dup(WORLD, &parent);
  MPI_Comm_get_errhandler(parent, &handler);
  CHECK(handler == MPI_ERRORS_RETURN);
  MPI_Comm_create_errhandler(remember, &handler);
  MPI_Comm_set_errhandler(parent, handler);
  MPI_Errhandler_free(&handler);
  MPI_Comm_split(parent, 0, 0, &child);
  MPI_Send(NULL, 0, MPI_INT, ranks, 0, child);
  CHECK(failed_on == child && failed_with == MPI_ERR_RANK);

  char text[MPI_MAX_ERROR_STRING];
  int error_class = 0, code = 0, length = 0;
  MPI_Error_string(MPI_ERR_TRUNCATE, text, &length);
  CHECK(length > 0 && length == (int)strlen(text));
  CHECK(class_of(MPI_ERR_IO) == MPI_ERR_IO && MPI_ERR_SPAWN <= MPI_ERR_LASTCODE);
  MPI_Add_error_class(&error_class);
  MPI_Add_error_code(error_class, &code);
  MPI_Add_error_string(code, "out of cheese");
  MPI_Error_string(code, text, &length);
  CHECK(strcmp(text, "out of cheese") == 0);
  MPI_Comm_call_errhandler(parent, code);
  CHECK(failed_on == parent && failed_with == error_class);
  MPI_Comm_free(&child);
  MPI_Comm_free(&parent);
}

/* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, while MPI still works. */
static int count_ranks(MPI_Comm comm, int key, void* count, void* state) {
  (void)comm, (void)key, (void)state;
  return MPI_Allreduce(&(int){1}, count, 1, MPI_INT, MPI_SUM, WORLD);
}

int main(int argc, char** argv) {
  int flag = 1, provided = 0, level = 0, key = 0, counted = 0;
  MPI_Initialized(&flag);
  CHECK(!flag);
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  learn_world();
  MPI_Query_thread(&level);
  MPI_Is_thread_main(&flag);
  CHECK(provided >= MPI_THREAD_FUNNELED && level == provided && flag);
  MPI_Finalized(&flag);
  CHECK(!flag);

  /* An error with no communicator goes to the second since MPI 4.0, and went to the first before.
   */
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  inquiries();
  infos();
  bad_arguments();
  own_errors();

  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, count_ranks, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, &counted);
  MPI_Finalize();
  MPI_Finalized(&flag);
  MPI_Initialized(&level);
  CHECK(counted == ranks && flag && level);
  return 0;
}
