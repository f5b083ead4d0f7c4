/* Every predefined operator on every type that has it, and operators of the program's own. */
#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

#include "check.h"

enum { kCount = 5 };

/* Small, of both signs and sometimes zero: floating-point results are exact in any order. */
static int operand(int from, int element) {
  return element == 0 ? from % 2 + 1 : (from * 7 + element * 3) % 5 - 2;
}

/* Checks MPI_Allreduce and MPI_Reduce_local against `result`, an expression in a and b. */
#define CHECK_OPERATOR(Type, datatype, op, make, result)                                   \
  do {                                                                                     \
    Type own[kCount], all[kCount], local[kCount], next[kCount];                            \
    for (int at = 0; at < kCount; ++at) own[at] = make(rank, at), local[at] = make(0, at); \
    MPI_Allreduce(own, all, kCount, datatype, op, MPI_COMM_WORLD);                         \
    for (int from = 1; from < ranks; ++from) {                                             \
      for (int at = 0; at < kCount; ++at) next[at] = make(from, at);                       \
      MPI_Reduce_local(next, local, kCount, datatype, op);                                 \
    }                                                                                      \
    for (int at = 0; at < kCount; ++at) {                                                  \
      Type a = make(0, at);                                                                \
      for (int from = 1; from < ranks; ++from) {                                           \
        const Type b = make(from, at);                                                     \
        a = (Type)(result);                                                                \
      }                                                                                    \
      CHECK(all[at] == a && local[at] == a && #datatype #op);                              \
    }                                                                                      \
  } while (0)

#define CHECK_RING(Type, datatype, make)                \
  CHECK_OPERATOR(Type, datatype, MPI_SUM, make, a + b); \
  CHECK_OPERATOR(Type, datatype, MPI_PROD, make, (a) * (b))

#define CHECK_ORDER(Type, datatype, make)                       \
  CHECK_OPERATOR(Type, datatype, MPI_MIN, make, a < b ? a : b); \
  CHECK_OPERATOR(Type, datatype, MPI_MAX, make, a > b ? a : b)

#define CHECK_LOGIC(Type, datatype)                              \
  CHECK_OPERATOR(Type, datatype, MPI_LAND, operand, (a) && (b)); \
  CHECK_OPERATOR(Type, datatype, MPI_LOR, operand, a || b);      \
  CHECK_OPERATOR(Type, datatype, MPI_LXOR, operand, !a != !b)

#define CHECK_BITS(Type, datatype)                              \
  CHECK_OPERATOR(Type, datatype, MPI_BAND, operand, (a) & (b)); \
  CHECK_OPERATOR(Type, datatype, MPI_BOR, operand, a | b);      \
  CHECK_OPERATOR(Type, datatype, MPI_BXOR, operand, a ^ b)

#define CHECK_REAL(Type, datatype)     \
  CHECK_RING(Type, datatype, operand); \
  CHECK_ORDER(Type, datatype, operand)

#define CHECK_INTEGER(Type, datatype) \
  CHECK_REAL(Type, datatype);         \
  CHECK_LOGIC(Type, datatype);        \
  CHECK_BITS(Type, datatype)

static double complex complex_operand(int from, int element) {
  return operand(from, element) + (from + element) % 2 * I;
}

static int positive_operand(int from, int element) {
  return operand(from, element) + 2;
}

static void integers(void) {
  CHECK_INTEGER(int8_t, MPI_INT8_T);
  CHECK_INTEGER(int16_t, MPI_INT16_T);
  CHECK_INTEGER(int32_t, MPI_INT32_T);
  CHECK_INTEGER(int64_t, MPI_INT64_T);
  CHECK_INTEGER(uint8_t, MPI_UINT8_T);
  CHECK_INTEGER(uint32_t, MPI_UINT32_T);
  CHECK_INTEGER(uint64_t, MPI_UINT64_T);
  CHECK_LOGIC(bool, MPI_C_BOOL);
  CHECK_BITS(unsigned char, MPI_BYTE);
  /* The others are the same arithmetic, so their width and sign are all that can be wrong. */
  CHECK_ORDER(uint16_t, MPI_UINT16_T, operand);
  CHECK_ORDER(signed char, MPI_SIGNED_CHAR, operand);
  CHECK_ORDER(unsigned char, MPI_UNSIGNED_CHAR, operand);
  CHECK_ORDER(short, MPI_SHORT, operand);
  CHECK_ORDER(unsigned short, MPI_UNSIGNED_SHORT, operand);
  CHECK_ORDER(int, MPI_INT, operand);
  CHECK_ORDER(unsigned, MPI_UNSIGNED, operand);
  CHECK_ORDER(long, MPI_LONG, operand);
  CHECK_ORDER(long long, MPI_LONG_LONG, operand);
  CHECK_ORDER(unsigned long long, MPI_UNSIGNED_LONG_LONG, operand);
  CHECK_ORDER(MPI_Aint, MPI_AINT, operand);
  CHECK_ORDER(MPI_Count, MPI_COUNT, operand);
  /* With the highest bit set, these two are in highest_bit. */
  CHECK_ORDER(unsigned long, MPI_UNSIGNED_LONG, positive_operand);
  CHECK_ORDER(MPI_Offset, MPI_OFFSET, positive_operand);
}

static void highest_bit(void) {
  CHECK_ORDER(unsigned long, MPI_UNSIGNED_LONG, operand);
  CHECK_ORDER(MPI_Offset, MPI_OFFSET, operand);
}

static void floating_point(void) {
  CHECK_REAL(float, MPI_FLOAT);
  CHECK_REAL(double, MPI_DOUBLE);
  CHECK_REAL(long double, MPI_LONG_DOUBLE);
  CHECK_RING(float complex, MPI_C_FLOAT_COMPLEX, complex_operand);
  CHECK_RING(double complex, MPI_C_DOUBLE_COMPLEX, complex_operand);
  CHECK_RING(long double complex, MPI_C_LONG_DOUBLE_COMPLEX, complex_operand);
}

/* Indices fall as ranks rise, so a tie shows whether the lower index or the lower rank wins. */
#define CHECK_PAIR(Type, datatype)                                                           \
  for (int sign = -1; sign <= 1; sign += 2) {                                                \
    struct {                                                                                 \
      Type value;                                                                            \
      int index;                                                                             \
    } pairs[kCount];                                                                         \
    for (int at = 0; at < kCount; ++at)                                                      \
      pairs[at].value = operand(rank, at), pairs[at].index = -rank;                          \
    MPI_Allreduce(MPI_IN_PLACE, pairs, kCount, datatype, sign < 0 ? MPI_MINLOC : MPI_MAXLOC, \
                  MPI_COMM_WORLD);                                                           \
    for (int at = 0; at < kCount; ++at) {                                                    \
      int best = 0;                                                                          \
      for (int from = 1; from < ranks; ++from) {                                             \
        if (sign * operand(from, at) >= sign * operand(best, at)) best = from;               \
      }                                                                                      \
      CHECK(pairs[at].value == operand(best, at) && pairs[at].index == -best && #datatype);  \
    }                                                                                        \
  }

static void pairs(void) {
  CHECK_PAIR(short, MPI_SHORT_INT)
  CHECK_PAIR(int, MPI_2INT)
  CHECK_PAIR(long, MPI_LONG_INT)
  CHECK_PAIR(float, MPI_FLOAT_INT)
  CHECK_PAIR(double, MPI_DOUBLE_INT)
  CHECK_PAIR(long double, MPI_LONG_DOUBLE_INT)
}

/* x -> scale * x + shift. Composing them is associative, but not commutative. */
typedef struct {
  unsigned scale;
  unsigned not_sent;
  unsigned shift;
} Map;

static MPI_Datatype map_type;

static void compose(void* in, void* in_out, int* length, MPI_Datatype* type) {
  const Map* first = in;
  Map* second = in_out;
  CHECK(*type == map_type);
  for (int at = 0; at < *length; ++at) {
    second[at].shift += second[at].scale * first[at].shift;
    second[at].scale *= first[at].scale;
  }
}

static Map map_of(int from, int element) {
  return (Map){2 * from + 3, 7, from + element};
}

static void check_composition(const Map* maps, int count, int first_element, int contributors) {
  for (int at = 0; at < count; ++at) {
    unsigned image = 1;
    for (int from = 0; from < contributors; ++from) {
      const Map map = map_of(from, first_element + at);
      image = map.scale * image + map.shift;
    }
    CHECK(maps[at].scale + maps[at].shift == image && maps[at].not_sent == 0);
  }
}

static void own_operator(void) {
  Map own[kMaxRanks], result[kMaxRanks] = {{0}};
  for (int at = 0; at < kMaxRanks; ++at) own[at] = map_of(rank, at);
  MPI_Type_vector(2, 1, 2, MPI_UNSIGNED, &map_type);
  MPI_Type_commit(&map_type);
  MPI_Op op;
  int commutes = 1;
  MPI_Op_create(compose, 0, &op);
  MPI_Op_commutative(op, &commutes);
  CHECK(!commutes);

  MPI_Reduce(own, result, kCount, map_type, op, ranks / 2, MPI_COMM_WORLD);
  if (rank == ranks / 2) check_composition(result, kCount, 0, ranks);
  MPI_Scan(own, result, kCount, map_type, op, MPI_COMM_WORLD);
  check_composition(result, kCount, 0, rank + 1);
  MPI_Exscan(own, result, kCount, map_type, op, MPI_COMM_WORLD);
  if (rank > 0) check_composition(result, kCount, 0, rank);
  MPI_Reduce_scatter_block(own, result, 1, map_type, op, MPI_COMM_WORLD);
  check_composition(result, 1, rank, ranks);

  const Map first = map_of(0, 0);
  Map second = map_of(1, 0);
  second.not_sent = 0;
  MPI_Reduce_local(&first, &second, 1, map_type, op);
  check_composition(&second, 1, 0, 2);

  MPI_Request request;
  MPI_Iallreduce(own, result, kCount, map_type, op, MPI_COMM_WORLD, &request);
  MPI_Op_free(&op);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  check_composition(result, kCount, 0, ranks);
  MPI_Type_free(&map_type);
}

static void add_by_mpi(void* in, void* in_out, int* length, MPI_Datatype* type) {
  MPI_Reduce_local(in, in_out, *length, *type, MPI_SUM);
}

static void operator_made_of_another(void) {
  MPI_Op op;
  int sum = -1;
  MPI_Op_create(add_by_mpi, 1, &op);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, op, MPI_COMM_WORLD);
  CHECK(sum == ranks * (ranks - 1) / 2);
  MPI_Op_free(&op);
}

int main(int argc, char** argv) {
  begin();
  if (argc > 1 && strcmp(argv[1], "highest-bit") == 0) {
    highest_bit();
  } else {
    integers();
    floating_point();
    pairs();
    own_operator();
    operator_made_of_another();
  }
  return MPI_Finalize();
}
