#pragma once

#include <filesystem>

#include "wormfold/network_config.hpp"

namespace wormfold {

/// The shared object of the network's RTL parameter set: prebuilt, from the user's cache, or
/// Verilated into that cache now. Its name is a hash of everything that goes into it.
std::filesystem::path find_or_build_model(const NetworkConfig& config);

/// Puts the model among the prebuilt ones, in place of any that is out of date.
void prebuild_model(const NetworkConfig& config);

}  // namespace wormfold
