#include "wormfold/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "wormfold/errors.hpp"
#include "wormfold/suggestion.hpp"

namespace wormfold {

std::size_t choose_name(std::string_view what, std::string_view text,
                        const std::vector<std::string_view>& choices) {
  const auto same_letter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (std::ranges::equal(choices[i], text, same_letter)) return i;
  }
  throw BadInput{fmt::format("unknown {} '{}'; choose one of: {}{}", what, text,
                             fmt::join(choices, ", "), did_you_mean(text, choices))};
}

}  // namespace wormfold
