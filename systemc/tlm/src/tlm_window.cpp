#include "tlm_window.hpp"

namespace wormfold {
namespace {

/// Null unless the memory grants all of the buffer.
std::byte* direct_pointer(MemorySocket& memory, dma::Buffer buffer, tlm::tlm_command command) {
  tlm::tlm_generic_payload request;
  request.set_command(command);
  request.set_address(buffer.address);
  tlm::tlm_dmi grant;
  const bool granted = memory->get_direct_mem_ptr(request, grant) &&
                       (request.is_read() ? grant.is_read_allowed() : grant.is_write_allowed()) &&
                       buffer.address >= grant.get_start_address() &&
                       buffer.address <= grant.get_end_address() &&
                       buffer.bytes - 1 <= grant.get_end_address() - buffer.address;
  if (!granted) return nullptr;
  return reinterpret_cast<std::byte*>(grant.get_dmi_ptr()) +
         (buffer.address - grant.get_start_address());
}

}  // namespace

std::optional<TlmWindow> TlmWindow::open(MemorySocket& memory, dma::Buffer buffer,
                                         tlm::tlm_command command) {
  constexpr std::uint64_t kLongest = std::uint64_t{1} << 30;
  if (buffer.bytes > kLongest) return std::nullopt;
  TlmWindow window{buffer};
  if (buffer.bytes == 0) return window;
  window.direct_ = direct_pointer(memory, buffer, command);
  if (window.direct_ != nullptr) return window;
  // A buffer that is to be written is read too, since the DMA need not fill it.
  window.copy_.resize(buffer.bytes);
  if (!window.transfer_copy(memory, tlm::TLM_READ_COMMAND)) return std::nullopt;
  return window;
}

bool TlmWindow::write_back(MemorySocket& memory) {
  return copy_.empty() || transfer_copy(memory, tlm::TLM_WRITE_COMMAND);
}

bool TlmWindow::points_into(std::uint64_t first, std::uint64_t last) const {
  return direct_ != nullptr && buffer_.address <= last &&
         buffer_.address + buffer_.bytes - 1 >= first;
}

bool TlmWindow::transfer_copy(MemorySocket& memory, tlm::tlm_command command) {
  tlm::tlm_generic_payload access;
  access.set_command(command);
  access.set_address(buffer_.address);
  access.set_data_ptr(reinterpret_cast<unsigned char*>(copy_.data()));
  access.set_data_length(copy_.size());
  access.set_streaming_width(copy_.size());
  sc_core::sc_time delay;
  memory->b_transport(access, delay);
  if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(delay);
  return access.is_response_ok();
}

}  // namespace wormfold
