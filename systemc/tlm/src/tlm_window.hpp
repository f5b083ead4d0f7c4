#pragma once

#include <optional>
#include <span>
#include <vector>

#include "wormfold/tlm_network.hpp"

namespace wormfold {

using MemorySocket = tlm::tlm_initiator_socket<>;

/// A buffer as the DMA sees it: the memory's own bytes if it grants a pointer, or else a copy.
class TlmWindow {
 public:
  /// Nothing if the memory refuses the buffer. It may wait for the memory.
  static std::optional<TlmWindow> open(MemorySocket& memory, dma::Buffer buffer,
                                       tlm::tlm_command command);

  /// They stay where they are when the window is moved.
  std::span<std::byte> bytes() {
    return {direct_ != nullptr ? direct_ : copy_.data(), buffer_.bytes};
  }
  /// False if the memory refuses the copy.
  bool write_back(MemorySocket& memory);
  [[nodiscard]] bool points_into(std::uint64_t first, std::uint64_t last) const;

 private:
  explicit TlmWindow(dma::Buffer buffer) : buffer_{buffer} {}

  bool transfer_copy(MemorySocket& memory, tlm::tlm_command command);

  dma::Buffer buffer_;
  std::byte* direct_ = nullptr;
  std::vector<std::byte> copy_;
};

}  // namespace wormfold
