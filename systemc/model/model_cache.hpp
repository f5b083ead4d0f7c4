#pragma once

#include <filesystem>
#include <string>

#include "wormfold/network_config.hpp"

namespace wormfold {

/// The whole of one of the project's own files.
std::string read_resource(const std::filesystem::path& path);

enum class ModelKind { fast, traced };

/// From the shared object of the network's RTL parameter set: prebuilt, from the user's cache, or
/// Verilated into that cache now. Its name is a hash of everything that goes into it.
void* model_symbol(const NetworkConfig& config, ModelKind kind, const char* name);

template <typename Function>
Function* model_function(const NetworkConfig& config, ModelKind kind, const char* name) {
  return reinterpret_cast<Function*>(model_symbol(config, kind, name));
}

/// Puts the model among the prebuilt ones, in place of any that is out of date.
void prebuild_model(const NetworkConfig& config);

}  // namespace wormfold
