// The predefined datatypes, packing, and inquiries about any type (MPI 4.0, chapter 5).
#include "datatype.hpp"

#include <algorithm>
#include <climits>

namespace wormfold::mpi {
namespace {

using Shape = wire::Element::Shape;

struct Predefined {
  MPI_Datatype handle;
  const char* name;
  Category category;
  wire::Element element;
  std::size_t bytes;
  MPI_Aint alignment;
};

template <typename T>
constexpr wire::Element element_of(Shape shape) {
  constexpr unsigned width = sizeof(T) == 1 ? 0 : sizeof(T) == 2 ? 1 : sizeof(T) == 4 ? 2 : 3;
  constexpr DataType first = std::is_floating_point_v<T> ? DataType::bf16
                             : std::is_signed_v<T>       ? DataType::i8
                                                         : DataType::u8;
  return {static_cast<DataType>(static_cast<unsigned>(first) + width), shape,
          std::is_same_v<T, long double>};
}

template <typename T>
constexpr Predefined predefined(MPI_Datatype handle, const char* name, Category category) {
  const Shape shape = category == kComplex ? Shape::complex
                      : category == kPair  ? Shape::value_and_index
                                           : Shape::scalar;
  return {
      handle,    name, category, element_of<T>(shape), sizeof(T) * (category == kComplex ? 2 : 1),
      alignof(T)};
}

Datatype make_type(const Predefined& from) {
  const auto bytes = static_cast<MPI_Aint>(from.bytes);
  Datatype type{.runs = {{0, from.bytes, from.bytes}},
                .size = from.bytes,
                .upper = bytes,
                .true_upper = bytes,
                .alignment = from.alignment,
                .basis = from.handle,
                .category = from.category,
                .element = from.element,
                .name = from.name,
                .committed = true};
  if (from.category == kPair) {
    constexpr MPI_Aint kIndexBytes = sizeof(int);
    const MPI_Aint index_offset = std::max(bytes, kIndexBytes);
    type.runs.push_back({index_offset, kIndexBytes, kIndexBytes});
    type.size += kIndexBytes;
    type.alignment = std::max(from.alignment, kIndexBytes);
    type.true_upper = index_offset + kIndexBytes;
    type.upper = index_offset + type.alignment;
  }
  return type;
}

Handles<Datatype, MPI_Datatype> predefined_types() {
#define WORMFOLD_TYPE(handle, Type, category) predefined<Type>(handle, #handle, category)
  const Predefined all[] = {
      // The standard has no arithmetic on MPI_CHAR, but programs count on it.
      WORMFOLD_TYPE(MPI_CHAR, char, kInteger),
      WORMFOLD_TYPE(MPI_SIGNED_CHAR, signed char, kInteger),
      WORMFOLD_TYPE(MPI_UNSIGNED_CHAR, unsigned char, kInteger),
      WORMFOLD_TYPE(MPI_SHORT, short, kInteger),
      WORMFOLD_TYPE(MPI_UNSIGNED_SHORT, unsigned short, kInteger),
      WORMFOLD_TYPE(MPI_INT, int, kInteger),
      WORMFOLD_TYPE(MPI_UNSIGNED, unsigned, kInteger),
      WORMFOLD_TYPE(MPI_LONG, long, kInteger),
      WORMFOLD_TYPE(MPI_UNSIGNED_LONG, unsigned long, kInteger),
      WORMFOLD_TYPE(MPI_LONG_LONG_INT, long long, kInteger),
      WORMFOLD_TYPE(MPI_UNSIGNED_LONG_LONG, unsigned long long, kInteger),
      WORMFOLD_TYPE(MPI_INT8_T, std::int8_t, kInteger),
      WORMFOLD_TYPE(MPI_INT16_T, std::int16_t, kInteger),
      WORMFOLD_TYPE(MPI_INT32_T, std::int32_t, kInteger),
      WORMFOLD_TYPE(MPI_INT64_T, std::int64_t, kInteger),
      WORMFOLD_TYPE(MPI_UINT8_T, std::uint8_t, kInteger),
      WORMFOLD_TYPE(MPI_UINT16_T, std::uint16_t, kInteger),
      WORMFOLD_TYPE(MPI_UINT32_T, std::uint32_t, kInteger),
      WORMFOLD_TYPE(MPI_UINT64_T, std::uint64_t, kInteger),
      WORMFOLD_TYPE(MPI_AINT, MPI_Aint, kAddress),
      WORMFOLD_TYPE(MPI_OFFSET, MPI_Offset, kAddress),
      WORMFOLD_TYPE(MPI_COUNT, MPI_Count, kAddress),
      WORMFOLD_TYPE(MPI_FLOAT, float, kFloating),
      WORMFOLD_TYPE(MPI_DOUBLE, double, kFloating),
      WORMFOLD_TYPE(MPI_LONG_DOUBLE, long double, kFloating),
      WORMFOLD_TYPE(MPI_C_BOOL, bool, kLogical),
      WORMFOLD_TYPE(MPI_CXX_BOOL, bool, kLogical),
      WORMFOLD_TYPE(MPI_C_COMPLEX, float, kComplex),
      WORMFOLD_TYPE(MPI_C_DOUBLE_COMPLEX, double, kComplex),
      WORMFOLD_TYPE(MPI_C_LONG_DOUBLE_COMPLEX, long double, kComplex),
      WORMFOLD_TYPE(MPI_CXX_FLOAT_COMPLEX, float, kComplex),
      WORMFOLD_TYPE(MPI_CXX_DOUBLE_COMPLEX, double, kComplex),
      WORMFOLD_TYPE(MPI_CXX_LONG_DOUBLE_COMPLEX, long double, kComplex),
      WORMFOLD_TYPE(MPI_SHORT_INT, short, kPair),
      WORMFOLD_TYPE(MPI_2INT, int, kPair),
      WORMFOLD_TYPE(MPI_LONG_INT, long, kPair),
      WORMFOLD_TYPE(MPI_FLOAT_INT, float, kPair),
      WORMFOLD_TYPE(MPI_DOUBLE_INT, double, kPair),
      WORMFOLD_TYPE(MPI_LONG_DOUBLE_INT, long double, kPair),
      WORMFOLD_TYPE(MPI_BYTE, unsigned char, kByte),
      WORMFOLD_TYPE(MPI_WCHAR, wchar_t, kNoArithmetic),
      WORMFOLD_TYPE(MPI_PACKED, unsigned char, kNoArithmetic),
  };
#undef WORMFOLD_TYPE
  Handles<Datatype, MPI_Datatype> table{"datatype", MPI_ERR_TYPE};
  for (const Predefined& one : all) table.add(make_type(one));
  return table;
}

int narrow(std::size_t number) {
  return number > INT_MAX ? MPI_UNDEFINED : static_cast<int>(number);
}

/// Moves `position` past `bytes` in a buffer of `size`, and gives where it was.
int advance(int* position, std::size_t bytes, int size) {
  const int start = out(position);
  if (start < 0 || start > size) {
    fail(MPI_ERR_ARG, "position %d is outside the packed buffer of %d bytes", start, size);
  }
  if (bytes > static_cast<std::size_t>(size - start)) {
    fail(MPI_ERR_TRUNCATE, "the data has %zu bytes, but the packed buffer has %d left", bytes,
         size - start);
  }
  *position += static_cast<int>(bytes);
  return start;
}

/// The basic elements in the first `bytes` of one item, or -1 if that splits an element.
long long elements_in(const Datatype& type, std::size_t bytes) {
  long long elements = 0;
  for (const auto& run : type.runs) {
    const std::size_t taken = std::min(bytes, run.bytes);
    if (taken % run.element_bytes != 0) return -1;
    elements += static_cast<long long>(taken / run.element_bytes);
    bytes -= taken;
  }
  return elements;
}

std::size_t bytes_received(const MPI_Status* status) {
  if (status == nullptr) fail(MPI_ERR_ARG, "the status is MPI_STATUS_IGNORE");
  return status->wormfold_bytes;
}

}  // namespace

Handles<Datatype, MPI_Datatype> datatypes = predefined_types();

Buffer::Buffer(const void* base, long long count, MPI_Datatype type, MPI_Aint displacement)
    : Buffer{reinterpret_cast<std::uintptr_t>(base) + displacement, static_cast<std::size_t>(count),
             datatypes.share(type)} {
  require_count(count);
  if (!type_->committed) fail(MPI_ERR_TYPE, "the datatype needs MPI_Type_commit first");
  if (base == MPI_IN_PLACE) fail(MPI_ERR_BUFFER, "MPI_IN_PLACE is not allowed for this buffer");
  if (count > 0 && type_->size > PTRDIFF_MAX / count_) {
    fail(MPI_ERR_COUNT, "%lld items of %zu bytes do not fit in memory", count, type_->size);
  }
  if (base == nullptr && bytes() > 0 && displacement + type_->true_lower == 0) {
    fail(MPI_ERR_BUFFER, "the buffer is null, but its count is %lld", count);
  }
}

/// Until `visit(memory, bytes)` returns false.
void Buffer::for_each_run(const auto& visit) const {
  const auto at = [&](std::uintptr_t offset) {
    return reinterpret_cast<std::byte*>(address_ + offset);  // NOLINT(performance-no-int-to-ptr)
  };
  if (bytes() == 0) return;
  if (type_->is_dense()) {
    visit(at(type_->true_lower), bytes());
    return;
  }
  for (std::size_t item = 0; item < count_; ++item) {
    for (const auto& run : type_->runs) {
      if (!visit(at(item * type_->extent() + run.offset), run.bytes)) return;
    }
  }
}

void Buffer::pack(std::byte* packed) const {
  for_each_run([&](const std::byte* memory, std::size_t length) {
    packed = std::copy_n(memory, length, packed);
    return true;
  });
}

std::span<const std::byte> Buffer::unpack(std::span<const std::byte> packed) const {
  for_each_run([&](std::byte* memory, std::size_t length) {
    length = std::min(length, packed.size());
    std::copy_n(packed.data(), length, memory);
    packed = packed.subspan(length);
    return !packed.empty();
  });
  return packed;
}

}  // namespace wormfold::mpi

using namespace wormfold::mpi;

int MPI_Type_commit(MPI_Datatype* datatype) {
  return guarded(__func__, [&] { datatypes[out(datatype)].committed = true; });
}

int MPI_Type_free(MPI_Datatype* datatype) {
  return guarded(__func__, [&] {
    const Datatype& type = datatypes[out(datatype)];
    if (type.is_predefined()) fail(MPI_ERR_TYPE, "%s cannot be freed", type.name.c_str());
    datatypes.remove(*datatype);
  });
}

int MPI_Type_size(MPI_Datatype datatype, int* size) {
  return guarded(__func__, [&] { out(size) = narrow(datatypes[datatype].size); });
}

int MPI_Type_size_x(MPI_Datatype datatype, MPI_Count* size) {
  return guarded(__func__, [&] { out(size) = static_cast<MPI_Count>(datatypes[datatype].size); });
}

int MPI_Type_get_extent(MPI_Datatype datatype, MPI_Aint* lb, MPI_Aint* extent) {
  return guarded(__func__, [&] {
    out(lb) = datatypes[datatype].lower;
    out(extent) = datatypes[datatype].extent();
  });
}

int MPI_Type_get_true_extent(MPI_Datatype datatype, MPI_Aint* true_lb, MPI_Aint* true_extent) {
  return guarded(__func__, [&] {
    out(true_lb) = datatypes[datatype].true_lower;
    out(true_extent) = datatypes[datatype].true_extent();
  });
}

int MPI_Type_get_extent_x(MPI_Datatype datatype, MPI_Count* lb, MPI_Count* extent) {
  return guarded(__func__, [&] {
    out(lb) = datatypes[datatype].lower;
    out(extent) = datatypes[datatype].extent();
  });
}

int MPI_Type_get_true_extent_x(MPI_Datatype datatype, MPI_Count* true_lb, MPI_Count* true_extent) {
  return guarded(__func__, [&] {
    out(true_lb) = datatypes[datatype].true_lower;
    out(true_extent) = datatypes[datatype].true_extent();
  });
}

int MPI_Type_set_name(MPI_Datatype datatype, const char* type_name) {
  return guarded(__func__, [&] { datatypes[datatype].name = text_of(type_name); });
}

int MPI_Type_get_name(MPI_Datatype datatype, char* type_name, int* resultlen) {
  return guarded(__func__, [&] {
    out(resultlen) = copy_text(datatypes[datatype].name, type_name, MPI_MAX_OBJECT_NAME);
  });
}

int MPI_Type_get_envelope(MPI_Datatype datatype, int* num_integers, int* num_addresses,
                          int* num_datatypes, int* combiner) {
  return guarded(__func__, [&] {
    const auto& recipe = datatypes[datatype].recipe;
    out(num_integers) = narrow(recipe.integers.size());
    out(num_addresses) = narrow(recipe.addresses.size());
    out(num_datatypes) = narrow(recipe.types.size());
    out(combiner) = recipe.combiner;
  });
}

int MPI_Type_get_contents(MPI_Datatype datatype, int max_integers, int max_addresses,
                          int max_datatypes, int integers[], MPI_Aint addresses[],
                          MPI_Datatype types[]) {
  return guarded(__func__, [&] {
    if (datatypes[datatype].is_predefined()) fail(MPI_ERR_TYPE, "a named type has no contents");
    const auto& recipe = datatypes[datatype].recipe;
    if (max_integers < std::ssize(recipe.integers) ||
        max_addresses < std::ssize(recipe.addresses) || max_datatypes < std::ssize(recipe.types)) {
      fail(MPI_ERR_ARG, "an array is shorter than MPI_Type_get_envelope says");
    }
    std::copy(recipe.integers.begin(), recipe.integers.end(), integers);
    std::copy(recipe.addresses.begin(), recipe.addresses.end(), addresses);
    for (const auto& part : recipe.types) {
      *types++ = part->is_predefined() ? part->basis : datatypes.add_shared(part);
    }
  });
}

int MPI_Get_address(const void* location, MPI_Aint* address) {
  return guarded(__func__, [&] { out(address) = reinterpret_cast<MPI_Aint>(location); });
}

MPI_Aint MPI_Aint_add(MPI_Aint base, MPI_Aint disp) {
  return base + disp;
}

MPI_Aint MPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2) {
  return addr1 - addr2;
}

int MPI_Get_count(const MPI_Status* status, MPI_Datatype datatype, int* count) {
  return guarded(__func__, [&] {
    const std::size_t bytes = bytes_received(status);
    const std::size_t size = datatypes[datatype].size;
    out(count) = size == 0 ? 0 : bytes % size == 0 ? narrow(bytes / size) : MPI_UNDEFINED;
  });
}

int MPI_Get_elements(const MPI_Status* status, MPI_Datatype datatype, int* count) {
  return guarded(__func__, [&] {
    const std::size_t bytes = bytes_received(status);
    const Datatype& type = datatypes[datatype];
    out(count) = 0;
    if (type.size == 0) return;
    const long long in_last = elements_in(type, bytes % type.size);
    *count = in_last < 0 ? MPI_UNDEFINED
                         : narrow(bytes / type.size * elements_in(type, type.size) + in_last);
  });
}

int MPI_Pack(const void* inbuf, int incount, MPI_Datatype datatype, void* outbuf, int outsize,
             int* position, MPI_Comm comm) {
  return guarded(__func__, comm, [&] {
    const Buffer data{inbuf, incount, datatype};
    require_array(outbuf, outsize, "packed bytes");
    data.pack(static_cast<std::byte*>(outbuf) + advance(position, data.bytes(), outsize));
  });
}

int MPI_Unpack(const void* inbuf, int insize, int* position, void* outbuf, int outcount,
               MPI_Datatype datatype, MPI_Comm comm) {
  return guarded(__func__, comm, [&] {
    const Buffer data{outbuf, outcount, datatype};
    require_array(inbuf, insize, "packed bytes");
    const int start = advance(position, data.bytes(), insize);
    data.unpack({static_cast<const std::byte*>(inbuf) + start, data.bytes()});
  });
}

int MPI_Pack_size(int incount, MPI_Datatype datatype, MPI_Comm comm, int* size) {
  return guarded(__func__, comm, [&] {
    require_count(incount);
    out(size) = narrow(incount * datatypes[datatype].size);
  });
}
