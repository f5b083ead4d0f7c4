// A collective's data as CSV: one row of numbers for each rank.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wormfold/call.hpp"

namespace wormfold {

/// One buffer for each rank.
using RankData = std::vector<std::vector<std::byte>>;

/// Each rank's input to `call`, whose `count` it sets from the length of the rows. For minloc and
/// maxloc the rows hold values, and each gets its rank as its index. Where only the root has an
/// input, its row may stand alone. Throws BadInput with `file`, the line and the reason. If the
/// file could well mean something else, `doubt` gets a message that says so.
RankData parse_inputs(std::string_view text, std::string_view file, Call& call, int ranks,
                      std::optional<std::string>* doubt = nullptr);

/// A row for each buffer that is not empty, with digits enough to read the same values back.
/// Elements of minloc and maxloc are written as value,index.
std::string format_outputs(const RankData& outputs, const Call& call);

}  // namespace wormfold
