// Users' files. Every failure is a BadInput that names the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace wormfold {

inline constexpr std::size_t kMaxTextFileBytes = std::size_t{2} << 30;

/// The whole of a UTF-8 file or pipe, without its byte order mark.
std::string read_text_file(const std::filesystem::path& path);

/// Whether writing one would overwrite the other. A device or a pipe takes any number of outputs.
bool are_one_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Throws unless `write_file` could write there now. It changes nothing.
void require_writable(const std::filesystem::path& path);

/// Replaces a file in one step, so that a failure leaves it as it was. A symbolic link stays a
/// link. A device, a pipe or this program's own standard output is written to, never replaced.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace wormfold
