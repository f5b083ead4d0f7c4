#pragma once

#include <filesystem>
#include <string>

namespace wormfold {

/// The files and tools that models are made from: those of the installation that this program was
/// linked to, wherever it is now, or else those of the source and build trees.
struct Resources {
  /// WORMFOLD_RTL, if that is set.
  std::filesystem::path rtl;
  /// Holds verilated_fabric.cpp.
  std::filesystem::path model_sources;
  /// Holds wormfold/fabric.hpp.
  std::filesystem::path headers;
  /// Holds wormfold/hardware.hpp.
  std::filesystem::path generated_headers;
  /// Holds the decoders and views of waveforms.
  std::filesystem::path waveforms;
  std::filesystem::path prebuilt_models;
  std::string verilator;
  std::string compiler;
  /// Empty if there is none.
  std::string compiler_launcher;
  /// Wormfold's release.
  std::string version;
};

Resources find_resources();

}  // namespace wormfold
