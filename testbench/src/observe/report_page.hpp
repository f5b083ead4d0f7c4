#pragma once

#include <string_view>

namespace wormfold {

/// The page of testbench/report, with its style, scripts and chart library, as the build embeds it.
std::string_view report_page();

}  // namespace wormfold
