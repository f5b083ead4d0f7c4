// Every key of BookSim 2, by what it means for an experiment on the RTL.
#pragma once

#include <optional>
#include <string_view>

#include "booksim/syntax.hpp"

namespace wormfold::booksim {

enum class Role {
  honoured,
  /// It describes BookSim's router, whose place the RTL takes.
  replaced,
  /// It is for BookSim's own output or stopping rules, or for a feature that is off.
  unused
};

/// Throws BadInput for a key that BookSim does not have, and for a value that turns on a feature
/// that Wormfold does not have.
Role role_of(const Assignment& assignment);

/// BookSim's default for a key that becomes an option.
std::optional<std::string_view> default_of(std::string_view key);

}  // namespace wormfold::booksim
