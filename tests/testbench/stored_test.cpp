// What users stored with a release opens, whole, in every later one. Cycle counts may change
// between releases, so only stored figures are compared, never new ones.
#include <algorithm>
#include <map>
#include <sstream>

#include "command_fixture.hpp"
#include "files/csv_rows.hpp"
#include "support/catch.hpp"

namespace wormfold::testing {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> stored_releases() {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator{STORED_FOLDER}) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  return names;
}

/// Works in a copy of a release's files, as their owner would.
class StoredFiles : public ScratchFolder {
 public:
  explicit StoredFiles(const std::string& release) {
    fs::copy(fs::path{STORED_FOLDER} / release, path(""), fs::copy_options::recursive);
    fs::current_path(path(""));
  }
  StoredFiles(const StoredFiles&) = delete;
  StoredFiles& operator=(const StoredFiles&) = delete;
  ~StoredFiles() {
    std::error_code ignored;
    fs::current_path(before_, ignored);
  }

 private:
  fs::path before_ = fs::current_path();
};

/// Every key of `then` is still there, and holds the same kind of value.
void check_same_keys(const cli::Value& then, const cli::Value& now, const std::string& where) {
  CAPTURE(where);
  if (std::holds_alternative<std::nullptr_t>(then.data)) return;
  REQUIRE(then.data.index() == now.data.index());
  if (const auto* fields = std::get_if<cli::Fields>(&then.data)) {
    for (const auto& [key, value] : *fields) {
      check_same_keys(value, now[key], std::string{where}.append("/").append(key));
    }
  } else if (const auto* list = std::get_if<cli::Value::List>(&then.data); list && !list->empty()) {
    check_same_keys(list->front(), std::get<cli::Value::List>(now.data).at(0), where + "/0");
  }
}

/// A CSV's cells, by the name of their column.
std::map<std::string, std::vector<std::string>> columns_in(const std::string& text) {
  std::vector<std::string> names;
  std::map<std::string, std::vector<std::string>> columns;
  for_each_row(text, ',', "sweep.csv", [&](std::size_t line, const CsvCells& cells) {
    for (std::size_t i = 0; line == 1 && i < cells.size(); ++i) names.emplace_back(cells[i]);
    for (std::size_t i = 0; line > 1 && i < names.size(); ++i) {
      columns[names[i]].emplace_back(i < cells.size() ? cells[i] : "");
    }
  });
  return columns;
}

TEST_CASE("a released config file means what it meant and its JSON keeps every key") {
  const StoredFiles files{GENERATE(from_range(stored_releases()))};
  const std::string command =
      GENERATE("collective", "traffic", "compare", "model", "embed", "stress");
  const std::string output = files.read("out.csv");
  fs::remove("out.csv");
  const Printed printed = run_command(command + " --json --config " + command + ".toml");
  CAPTURE(command, printed.err);
  REQUIRE(printed.status == 0);
  const auto then = cli::Value::from_json(files.read(command + ".json"));
  const auto now = cli::Value::from_json(printed.out);
  check_same_keys(then, now, "");

  std::istringstream lines{files.read(command + ".toml")};
  for (std::string line; std::getline(lines, line);) {
    std::string key = line.substr(0, line.find(' '));
    std::ranges::replace(key, '-', '_');
    CAPTURE(key);
    CHECK(!then["config"][key].text().empty());
    CHECK(now["config"][key].json() == then["config"][key].json());
  }
  if (command == "collective") CHECK(files.read("out.csv") == output);
}

TEST_CASE("a released sweep gives every cell that it gave and repeats no verdict") {
  const StoredFiles files{GENERATE(from_range(stored_releases()))};
  const auto then = columns_in(files.read("sweep.csv"));
  REQUIRE(then.at("status") == std::vector<std::string>{"ok", "refused", "cycle-limit"});
  fs::remove("sweep.csv");
  CHECK(run_command("sweep sweep.toml --out sweep.csv --merge").status == 3);
  auto now = columns_in(files.read("sweep.csv"));
  for (const auto& [name, cells] : then) {
    CAPTURE(name);
    CHECK(now[name] == cells);
  }

  CHECK_THAT(run_command("sweep sweep.toml --out sweep.csv").err,
             ContainsSubstring("of another build or RTL (" + then.at("build").front()));
  CHECK(run_command("sweep sweep.toml --out sweep.csv --stale keep --json").number("/kept") == 4);
  CHECK(columns_in(files.read("sweep.csv")).at("cycles") == then.at("cycles"));
  CHECK(run_command("sweep mpirun.toml --list").out == files.read("mpirun.txt"));
}

}  // namespace
}  // namespace wormfold::testing
