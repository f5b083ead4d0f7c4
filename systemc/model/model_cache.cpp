#include "model_cache.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "build_settings.hpp"
#include "rtl_parameters.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/resources.hpp"
#include "wormfold/subprocess.hpp"

namespace wormfold {
namespace {

namespace fs = std::filesystem;

/// Everything that decides what a model is.
struct Recipe {
  std::map<std::string, std::string> files;  // by path inside the build folder
  std::vector<std::string> arguments;        // for Verilator
  std::string label;

  [[nodiscard]] std::string file_name() const {
    std::string all = fmt::format("{} {}", build::kToolVersions, fmt::join(arguments, " "));
    for (const auto& [name, text] : files) all.append(name).append(1, '\0').append(text);
    return fmt::format("{}-{:016x}.so", label, std::hash<std::string>{}(all));
  }
};

fs::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path user_cache() {
  if (auto chosen = from_environment("WORMFOLD_CACHE"); !chosen.empty()) return chosen;
  if (auto base = from_environment("XDG_CACHE_HOME"); !base.empty()) return base / "wormfold";
  if (auto home = from_environment("HOME"); !home.empty()) return home / ".cache/wormfold";
  return find_resources().prebuilt_models;
}

std::map<std::string, std::string> read_sources() {
  const Resources resources = find_resources();
  const fs::path& rtl = resources.rtl;
  if (!fs::exists(rtl / "wf_node.sv")) {
    throw BadInput{
        fmt::format("{} holds no wf_node.sv; set WORMFOLD_RTL to the rtl folder", rtl.string())};
  }
  std::map<std::string, std::string> files{
      {"wormfold/fabric.hpp", read_resource(resources.headers / "wormfold/fabric.hpp")},
      {"wormfold/node_set.hpp", read_resource(resources.headers / "wormfold/node_set.hpp")},
      {"wormfold/hardware.hpp",
       read_resource(resources.generated_headers / "wormfold/hardware.hpp")}};
  for (const auto* name : {"verilated_fabric.cpp", "verilated_node.hpp", "verilated_probes.hpp",
                           "verilated_region.hpp", "wf_pulsed_node.sv"}) {
    files[name] = read_resource(resources.model_sources / name);
  }
  for (const auto& entry : fs::recursive_directory_iterator{rtl}) {
    if (entry.path().extension() == ".sv") files[entry.path().filename()] = read_resource(entry);
  }
  return files;
}

Recipe recipe_for(const NetworkConfig& config, ModelKind kind) {
  const std::string top = kind == ModelKind::traced ? "wf_node" : "wf_pulsed_node";
  const bool hypercube = config.topology.kind() == Topology::Kind::hypercube;
  Recipe recipe{
      .files = read_sources(),
      // clang-format off
      .arguments = {
          "wf_pkg.sv", top + ".sv", "verilated_fabric.cpp",
          "--top-module", top, "--prefix", "Vnode",
          "--cc", "--exe", "--build", "-j", "2", "-o", "model.so", "-Wno-fatal",
          "-O3", "--x-assign", "fast", "--x-initial", "fast", "--output-split", "0",
          // Splitting functions costs speed, but the compiler is slow on those of wide flits.
          "--output-split-cfuncs", config.flit_bits > 64 ? "500" : "0",
          "-CFLAGS", "-std=c++20 -fPIC -fvisibility=hidden -I..", "-LDFLAGS", "-shared",
          "-CFLAGS", fmt::format("-DWORMFOLD_VCS={}", config.vcs),
          "-MAKEFLAGS", config.flit_bits > 64 ? "OPT_FAST=-O2" : "OPT_FAST=-O3",
          "-MAKEFLAGS", "OPT_GLOBAL=-O2"},
      // clang-format on
      .label = fmt::format("{}{}", hypercube ? "hypercube" : "grid", node_dims(config.topology))};
  std::ranges::copy(rtl_parameters(config), std::back_inserter(recipe.arguments));
  return recipe;
}

void add_tracing(Recipe& recipe) {
  const Resources resources = find_resources();
  for (const char* name : {"signal_writer.hpp", "signal_writer.cpp"}) {
    recipe.files[name] = read_resource(resources.model_sources / name);
  }
  for (const auto& entry : fs::directory_iterator{resources.waveforms / "decoders"}) {
    recipe.files[entry.path().filename()] = read_resource(entry);
  }
  recipe.label = "traced-" + recipe.label;
  // clang-format off
  recipe.arguments.insert(recipe.arguments.end(), {
      "wf_decoder_pkg.sv", "wf_node_decoder.sv", "signal_writer.cpp",
      "--trace-fst", "--trace-structs", "--no-trace-params", "--trace-max-width", "8192",
      "--timescale-override", "1ns/1ns",
      // The user waits for this build, and writing the file takes longer than simulating anyway.
      "--output-split", "20000", "--output-split-cfuncs", "2000",
      "-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O1"});
  // clang-format on
}

/// Held while a model is built, so that a second run waits for it and builds nothing.
class FileLock {
 public:
  explicit FileLock(const fs::path& path)
      : file_{open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)} {
    if (file_ < 0) {
      throw Error{fmt::format("cannot write {}: {}; set WORMFOLD_CACHE to a folder of your own",
                              path.string(), std::strerror(errno))};
    }
    flock(file_, LOCK_EX);
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { close(file_); }

 private:
  int file_;
};

bool wait_with_progress(pid_t child) {
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const auto start = std::chrono::steady_clock::now();
  int status = -1;
  while (waitpid(child, &status, on_terminal ? WNOHANG : 0) == 0) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    fmt::print(stderr, "\rCompiling the RTL for these parameters, once: {:.0f} s", spent.count());
    std::this_thread::sleep_for(std::chrono::milliseconds{200});
  }
  if (on_terminal) fmt::print(stderr, "\n");
  return status == 0;
}

void run_verilator(const fs::path& folder, std::vector<std::string> arguments) {
  const Resources resources = find_resources();
  // An enclosing make's flags and job server are not meant for this one.
  arguments.insert(arguments.begin(), {"env", "-u", "MAKEFLAGS", resources.verilator});
  arguments.insert(arguments.end(),
                   {"-MAKEFLAGS", fmt::format("CXX={0} LINK={0} OBJCACHE={1}", resources.compiler,
                                              resources.compiler_launcher)});
  const fs::path log = folder / "log";
  const pid_t child = spawn(
      {.command = std::move(arguments), .folder = folder, .output = log, .with_errors = true});
  if (!wait_with_progress(child)) {
    throw Error{fmt::format("the RTL does not compile:\n{}", read_resource(log))};
  }
}

fs::path build_in(const fs::path& cache, const Recipe& recipe) {
  fs::path model = fs::absolute(cache / recipe.file_name());
  if (fs::exists(model)) return model;
  std::error_code reported_by_lock;
  fs::create_directories(cache, reported_by_lock);
  const FileLock lock{model.string() + ".lock"};
  if (fs::exists(model)) return model;

  // From the very text that was hashed, in case the RTL is being edited meanwhile. Not in the
  // cache, since make cannot work in a path with spaces.
  const TemporaryFolder scratch;
  fs::create_directory(scratch.path() / "wormfold");
  for (const auto& [name, text] : recipe.files) std::ofstream{scratch.path() / name} << text;
  run_verilator(scratch.path(), recipe.arguments);

  const fs::path partial = model.string() + ".partial";
  fs::copy_file(scratch.path() / "obj_dir/model.so", partial, fs::copy_options::overwrite_existing);
  fs::rename(partial, model);
  fs::remove(model.string() + ".lock");
  return model;
}

}  // namespace

std::string read_resource(const fs::path& path) {
  std::ifstream file{path, std::ios::binary};
  if (!file) throw Error{fmt::format("cannot read {}", path.string())};
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void* model_symbol(const NetworkConfig& config, ModelKind kind, const char* name) {
  Recipe recipe = recipe_for(config, kind);
  if (kind == ModelKind::traced) add_tracing(recipe);
  const fs::path prebuilt = find_resources().prebuilt_models / recipe.file_name();
  const fs::path file = fs::exists(prebuilt) ? prebuilt : build_in(user_cache(), recipe);
  // Never closed: Verilator's runtime keeps thread-local state in it.
  void* model = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* symbol = model != nullptr ? dlsym(model, name) : nullptr;
  if (symbol == nullptr) throw Error{fmt::format("cannot load the RTL model: {}", dlerror())};
  return symbol;
}

void prebuild_model(const NetworkConfig& config) {
  const Recipe recipe = recipe_for(config, ModelKind::fast);
  const fs::path model = build_in(find_resources().prebuilt_models, recipe);
  for (const auto& entry : fs::directory_iterator{model.parent_path()}) {
    const bool same_label = entry.path().filename().string().starts_with(recipe.label + '-');
    if (same_label && entry.path() != model) fs::remove(entry);
  }
}

}  // namespace wormfold
