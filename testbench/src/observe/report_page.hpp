#pragma once

#include <string>
#include <string_view>

#include "wormfold/cli/value.hpp"

namespace wormfold {

/// The page of testbench/report, with its style, scripts and chart library, as the build embeds it.
std::string_view report_page();

namespace cli {
/// The page, holding the data that its script draws.
std::string page_with(const Value& data);
}  // namespace cli

}  // namespace wormfold
