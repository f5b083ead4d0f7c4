#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "wormfold/network_config.hpp"

namespace wormfold {

/// The .gtkw file for a waveform of `nodes`, from the templates in waveforms/views. It opens at
/// cycle `focus`, with the first node's ports unfolded.
std::string gtkwave_view(const NetworkConfig& config, std::span<const NodeId> nodes,
                         const std::filesystem::path& waveform, Cycles focus);

}  // namespace wormfold
