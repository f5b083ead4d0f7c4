// A shared library of its own, since only that can tell a program where it was installed.
#include "wormfold/resources.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "build_settings.hpp"

namespace wormfold {
namespace {

namespace fs = std::filesystem;

fs::path find_prefix() {
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&find_prefix), &library);
  return fs::canonical(library.dli_fname).parent_path().parent_path();
}

// Before the program can change its directory, since the loader's name may be relative.
const fs::path kPrefix = find_prefix();

/// An installation may be on another machine than its build, where PATH has to find the tool.
std::string tool(const fs::path& configured) {
  return fs::exists(configured) ? configured : configured.filename();
}

}  // namespace

Resources find_resources() {
  Resources found{.verilator = build::kVerilator,
                  .compiler = build::kCompiler,
                  .compiler_launcher = build::kCompilerLauncher,
                  .version = build::kVersion};
  if (const fs::path shared = kPrefix / "share/wormfold"; fs::exists(shared)) {
    found.rtl = shared / "rtl";
    found.model_sources = shared / "model";
    found.waveforms = shared / "waveforms";
    found.headers = found.generated_headers = kPrefix / "include";
    found.prebuilt_models = kPrefix / "lib/wormfold/models";
    found.verilator = tool(found.verilator);
    found.compiler = tool(found.compiler);
    if (!fs::exists(found.compiler_launcher)) found.compiler_launcher.clear();
  } else {
    const fs::path sources = build::kSourceTree;
    const fs::path binaries = build::kBuildTree;
    found.rtl = sources / "rtl";
    found.model_sources = sources / "systemc/model";
    found.waveforms = sources / "waveforms";
    found.headers = sources / "systemc/include";
    found.generated_headers = binaries / "generated";
    found.prebuilt_models = binaries / "models";
  }
  if (const char* rtl = std::getenv("WORMFOLD_RTL"); rtl != nullptr && *rtl != 0) found.rtl = rtl;
  return found;
}

}  // namespace wormfold
