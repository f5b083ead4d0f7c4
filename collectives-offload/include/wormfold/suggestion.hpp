#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wormfold {

/// The end of a message about an unknown name: "; did you mean 'allreduce'?", or nothing if no
/// choice is close to `text`.
std::string did_you_mean(std::string_view text, const std::vector<std::string_view>& choices);

}  // namespace wormfold
