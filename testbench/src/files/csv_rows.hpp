#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace wormfold {

/// Whether the text starts with a line such as "sep=;", as spreadsheets know it.
bool names_separator(std::string_view text);

/// The separator that such a line names, or else the one in the last row of numbers.
char find_separator(std::string_view text);

/// Whether the text begins as a number does, even if it goes on otherwise.
bool starts_like_number(std::string_view text);

/// Called with the row's first line, counted from 1, and its cells up to the last that is not
/// empty.
using RowHandler = std::function<void(std::size_t line, std::span<const std::string> cells)>;

/// Visits each row that has something in it. Throws BadInput, naming `file`, for a broken quote.
void for_each_row(std::string_view text, char separator, std::string_view file,
                  const RowHandler& handle);

}  // namespace wormfold
