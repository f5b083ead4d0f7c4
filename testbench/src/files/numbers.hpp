// One element of any datatype, to and from text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "wormfold/datatype.hpp"

namespace wormfold {

/// Whether the text is a decimal number, `nan` or `inf`, of any size.
bool is_number(std::string_view text);

/// Whether it could be a whole number with one `mark` before its thousands, as in 12,345.
bool may_hold_thousands(std::string_view text, char mark);

/// Stores the value at the start of `element`. Throws BadInput with a reason that reads on from the
/// quoted text: "is not a whole number".
void parse_element(DataType type, std::string_view text, std::span<std::byte> element);

/// Appends the value at the start of `element`.
void format_element(DataType type, std::span<const std::byte> element, std::string& text);

}  // namespace wormfold
