// Enums to and from the names that users type, for any enum with a `hw::names` table.
#pragma once

#include <string_view>
#include <vector>

#include "wormfold/hardware.hpp"

namespace wormfold {

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  for (const auto& [candidate, name] : hw::names<Enum>) {
    if (candidate == value) return name;
  }
  return "?";
}

/// The position of `text` in `choices`, in any letter case. Otherwise throws BadInput, which lists
/// the choices for `what`.
std::size_t choose_name(std::string_view what, std::string_view text,
                        const std::vector<std::string_view>& choices);

template <typename Enum>
Enum parse_name(std::string_view what, std::string_view text) {
  std::vector<std::string_view> choices;
  choices.reserve(hw::names<Enum>.size());
  for (const auto& entry : hw::names<Enum>) choices.push_back(entry.second);
  return hw::names<Enum>[choose_name(what, text, choices)].first;
}

}  // namespace wormfold
