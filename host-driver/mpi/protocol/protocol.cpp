#include "protocol.hpp"

#include <stdexcept>

namespace wormfold::mpi::wire {

void Writer::append(const void* data, std::size_t length) {
  const auto* first = static_cast<const std::byte*>(data);
  bytes_.insert(bytes_.end(), first, first + length);
}

std::byte* Writer::extend(std::size_t length) {
  bytes_.resize(bytes_.size() + length);
  return bytes_.data() + bytes_.size() - length;
}

std::string_view Reader::text() {
  const auto letters = bytes();
  return {reinterpret_cast<const char*>(letters.data()), letters.size()};
}

std::span<std::byte> Reader::take(std::size_t length) {
  if (length > message_.size() - position_) {
    throw std::runtime_error{"a rank has overwritten the memory that it shares with the simulator"};
  }
  position_ += length;
  return std::span{message_}.subspan(position_ - length, length);
}

}  // namespace wormfold::mpi::wire
