#include "sweep/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "wormfold/errors.hpp"
#include "wormfold/files.hpp"
#include "wormfold/resources.hpp"

namespace wormfold::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kRecordSchema = 1;
constexpr std::array kStatuses{"ok",          "saturated", "mismatch", "deadlock",
                               "cycle-limit", "refused",   "crashed",  "failed"};
constexpr std::uint64_t kEmptyHash = 0xcbf29ce484222325;

/// 64-bit FNV-1a. Stored runs are named by it, so it must never change.
std::uint64_t hash_text(std::string_view text, std::uint64_t hash = kEmptyHash) {
  for (const unsigned char c : text) hash = (hash ^ c) * 0x100000001b3;
  return hash;
}

std::uint64_t hash_file(const fs::path& path) {
  std::error_code is_missing;
  std::ifstream file;
  if (fs::is_regular_file(path, is_missing)) file.open(path, std::ios::binary);
  if (!file.is_open()) {
    throw BadInput{fmt::format("cannot read '{}': it is not a readable file", path.string())};
  }
  std::uint64_t hash = kEmptyHash;
  std::array<char, 1 << 16> chunk;
  while (file.read(chunk.data(), chunk.size()).gcount() > 0) {
    hash = hash_text({chunk.data(), static_cast<std::size_t>(file.gcount())}, hash);
  }
  return hash;
}

std::pair<fs::file_time_type, std::uintmax_t> time_and_size(const fs::path& path) {
  std::error_code reported_by_hash_file;
  return {fs::last_write_time(path, reported_by_hash_file),
          fs::file_size(path, reported_by_hash_file)};
}

Record parse_record(std::string_view text, const Run& run) {
  const cli::Value file = cli::Value::from_json(text);
  Record record{file["build"].text(), file["inputs"].text(), file["result"]};
  if (const std::string schema = file["schema"].text(); schema != std::to_string(kRecordSchema)) {
    throw BadInput{
        fmt::format("its schema is '{}', and this release reads {}", schema, kRecordSchema)};
  }
  if (file["arguments"].json() != cli::Value(run.identity).json()) {
    throw BadInput{"its arguments are those of another run"};
  }
  if (std::ranges::count(kStatuses, record.status()) == 0) {
    throw BadInput{fmt::format("its status '{}' is unknown", record.status())};
  }
  if (record.build.empty()) throw BadInput{"it names no build"};
  const cli::Value& cycles = record.result["simulated_cycles"];
  if (record.succeeded() && !std::holds_alternative<std::uint64_t>(cycles.data)) {
    throw BadInput{"its simulated_cycles is not a whole number"};
  }
  return record;
}

}  // namespace

bool Record::succeeded() const {
  return status() == "ok" || status() == "saturated";
}

bool Record::is_final() const {
  return status() != "refused" && status() != "crashed" && status() != "failed";
}

bool Record::stands_for(const Record& other) const {
  return is_final() && build == other.build && inputs == other.inputs;
}

void Store::look_at_build() {
  static const std::uint64_t program = hash_file("/proc/self/exe");
  const Resources resources = find_resources();
  std::uint64_t hash = program;
  std::error_code reported_by_runs;
  for (const auto& entry : fs::recursive_directory_iterator{resources.rtl, reported_by_runs}) {
    // A sum, since folders are listed in any order.
    if (entry.path().extension() == ".sv") hash += hash_file(entry);
  }
  build_ = fmt::format("v{}+{:08x}", resources.version, hash >> 32);
}

void Store::create() const {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error)
    throw BadInput{fmt::format("cannot create '{}': {}", folder_.string(), error.message())};
}

std::optional<Record> Store::load(const Run& run) const {
  const fs::path path = file_of(run);
  std::error_code error;
  if (!fs::exists(path, error) && !error) return std::nullopt;
  try {
    return parse_record(read_text_file(path), run);
  } catch (const BadInput& problem) {
    throw BadInput{
        fmt::format("{}: {}; delete the file to repeat that run", path.string(), problem.what())};
  }
}

void Store::save(const Run& run, const Record& record) const {
  const cli::Value file = cli::Fields{{"schema", kRecordSchema},
                                      {"build", record.build},
                                      {"arguments", run.identity},
                                      {"inputs", record.inputs},
                                      {"result", record.result}};
  write_file(file_of(run), file.json() + "\n");
}

Record Store::blank_record(const Run& run) {
  if (build_.empty()) look_at_build();
  std::uint64_t hash = 0;
  for (const fs::path& input : run.inputs) {
    if (!inputs_.contains(input)) inputs_[input] = {time_and_size(input), hash_file(input)};
    hash += inputs_[input].hash;
  }
  return {.build = build_, .inputs = run.inputs.empty() ? "" : fmt::format("{:016x}", hash)};
}

bool Store::look_again(const Run& run) {
  const Record before = blank_record(run);
  look_at_build();
  for (const fs::path& input : run.inputs) {
    if (inputs_[input].time_and_size != time_and_size(input)) inputs_.erase(input);
  }
  const Record now = blank_record(run);
  return now.build != before.build || now.inputs != before.inputs;
}

fs::path Store::file_of(const Run& run) const {
  std::uint64_t hash = kEmptyHash;
  for (const std::string& word : run.identity)
    hash = hash_text({word.c_str(), word.size() + 1}, hash);
  return folder_ / fmt::format("{:016x}.json", hash);
}

fs::path Store::log_of(const Run& run) const {
  return file_of(run).replace_extension(".log");
}

}  // namespace wormfold::sweep
