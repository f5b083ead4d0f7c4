#include "sweep/results.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "observe/report_page.hpp"
#include "sweep/statistics.hpp"
#include "wormfold/cli/table.hpp"

namespace wormfold::sweep {
namespace {

using cli::Value;
using Names = std::vector<std::string>;

bool holds(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

void add_once(Names& names, const std::string& name) {
  if (!holds(names, name)) names.push_back(name);
}

std::string column_of(std::string option) {
  std::replace(option.begin(), option.end(), '-', '_');
  return option;
}

std::optional<double> number_in(const Value& value) {
  if (const auto* real = std::get_if<double>(&value.data)) return *real;
  if (const auto* whole = std::get_if<std::int64_t>(&value.data)) return *whole;
  if (const auto* whole = std::get_if<std::uint64_t>(&value.data)) return *whole;
  return std::nullopt;
}

std::string cell_text(const Value& value) {
  if (const auto* real = std::get_if<double>(&value.data)) return fmt::format("{}", *real);
  if (const auto* flag = std::get_if<bool>(&value.data)) return *flag ? "true" : "false";
  const auto* list = std::get_if<Value::List>(&value.data);
  if (list == nullptr) return value.text();
  // With commas, a spreadsheet would take the nodes 5 and 100 for 5,100.
  std::string text;
  for (const Value& item : *list) text += (&item == list->data() ? "" : " ") + cell_text(item);
  return text;
}

std::string cell_text(const Results::Row& row, const std::string& column) {
  const auto cell = row.find(column);
  return cell == row.end() ? "" : cell_text(cell->second);
}

/// Whether a spreadsheet could take the text for a formula, a number or a date.
bool needs_apostrophe(std::string_view text) {
  return !text.empty() && (text.find_first_of("=+-@\t\r\n ") == 0 ||
                           text.find_first_not_of("0123456789.,:/%eE+- ") == std::string::npos);
}

std::string csv_cell(const Value& value) {
  std::string text = cell_text(value);
  const auto* list = std::get_if<Value::List>(&value.data);
  const Value& first = list != nullptr && !list->empty() ? list->front() : value;
  if (std::holds_alternative<std::string>(first.data) && needs_apostrophe(text))
    text.insert(0, "'");
  // Some spreadsheets also split at semicolons and tabs.
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '"');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

/// The different texts among the values.
Value each_once(const std::vector<Value>& values) {
  Names texts;
  for (const Value& value : values) add_once(texts, cell_text(value));
  std::string joined;
  for (const std::string& text : texts) joined += (joined.empty() ? "" : " | ") + text;
  return joined;
}

/// Makes the rows, and finds which figures there are.
class Tabulator {
 public:
  Tabulator(const Plan& plan, const Store& store, Results& results)
      : plan_{plan}, store_{store}, results_{results} {
    for (const auto& option : plan.known_options) taken_.push_back(column_of(option));
  }

  /// Of `count` runs of one point, from run `first` on.
  Results::Row row_of(std::size_t first, std::size_t count) {
    Results::Row row;
    samples_.clear();
    std::size_t saturated = 0;
    const std::size_t failed_before = results_.failures.size();
    Value config;
    for (std::size_t number = first; number < first + count; ++number) {
      const Run run = plan_.run(number);
      const auto record = store_.load(run);
      if (auto failure = failure_of(run, record)) results_.failures.push_back(*failure);
      if (!record) {
        ++results_.missing;
        continue;
      }
      note_origin(run, *record);
      take(*record);
      saturated += record->status() == "saturated" ? 1 : 0;
      if (record->succeeded()) config = record->result["config"];
    }

    for (const auto& option : plan_.options) {
      const Setting* own = find_setting(plan_.points[first / plan_.runs_per_point()], option);
      row[column_of(option)] = own != nullptr ? own->shown : config[column_of(option)];
    }
    row["status"] = saturated > 0 ? "saturated" : "ok";
    row["seeds"] = count;
    row["saturated_seeds"] = saturated;
    row["failed_seeds"] = results_.failures.size() - failed_before;
    if (results_.failures.size() > failed_before) {
      const Failure& failure = results_.failures[failed_before];
      row["status"] = failure.status;
      row["error"] = failure.error;
    }
    for (const auto& [name, values] : samples_) summarize(name, values, row);
    return row;
  }

  /// The columns of the command's own figures.
  [[nodiscard]] Names figures() const {
    Names columns;
    for (const auto& name : figures_) {
      columns.push_back(name);
      if (holds(with_interval_, name)) columns.push_back(name + "_ci95");
    }
    return columns;
  }

 private:
  void note_origin(const Run& run, const Record& record) {
    if (first_build_.empty()) first_build_ = record.build;
    const std::string& first_hash =
        first_hashes_.try_emplace(run.inputs, record.inputs).first->second;
    results_.is_mixed |= record.build != first_build_ || record.inputs != first_hash;
  }

  void take(const Record& record) {
    if (const std::string warning = record.result["warning"].text();
        !warning.empty() && !results_.warning) {
      results_.warning = warning;
    }
    samples_["build"].emplace_back(record.build);
    const auto total = [&](const char* key) {
      return static_cast<std::uint64_t>(number_in(record.result[key]).value_or(0));
    };
    results_.totals.simulated_cycles += total("simulated_cycles");
    results_.totals.link_flits += total("link_flits");
    if (!record.succeeded()) return;
    for (const auto& [key, value] : std::get<cli::Fields>(record.result.data)) {
      if (key != "schema" && key != "status" && key != "config") take_figure(key, value);
    }
  }

  void take_figure(const std::string& key, const Value& value) {
    if (const auto* fields = std::get_if<cli::Fields>(&value.data)) {
      for (const auto& field : *fields) take_figure(key + "_" + field.key, field.value);
    } else if (!std::holds_alternative<Value::List>(value.data)) {
      const std::string name = holds(taken_, key) ? "result_" + key : key;
      add_once(figures_, name);
      if (!std::holds_alternative<std::nullptr_t>(value.data)) samples_[name].push_back(value);
    }
  }

  void summarize(const std::string& name, const std::vector<Value>& values, Results::Row& row) {
    std::vector<double> numbers;
    for (const Value& value : values) {
      if (const auto number = number_in(value)) numbers.push_back(*number);
    }
    if (values.size() == 1) {
      row[name] = values.front();
    } else if (numbers.size() < values.size()) {
      row[name] = each_once(values);
    } else {
      const Estimate found = estimate(numbers);
      row[name] = found.mean;
      row[name + "_ci95"] = found.ci95;
      add_once(with_interval_, name);
    }
  }

  const Plan& plan_;
  const Store& store_;
  Results& results_;
  Names taken_{"seeds", "saturated_seeds", "failed_seeds", "build", "error"};
  Names figures_;
  Names with_interval_;
  std::string first_build_;
  std::map<std::vector<std::filesystem::path>, std::string> first_hashes_;
  std::map<std::string, std::vector<Value>> samples_;
};

std::string with_interval(const Results::Row& row, const std::string& column) {
  const auto number = [&](const std::string& name) {
    return row.contains(name) ? number_in(row.at(name)) : std::nullopt;
  };
  const auto shortened = [](double value, int digits) {
    return value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits);
  };
  const auto mean = number(column);
  if (!mean) return "";
  const auto ci95 = number(column + "_ci95");
  return shortened(*mean, 4) + (ci95 ? " +- " + shortened(*ci95, 2) : "");
}

}  // namespace

std::optional<Failure> failure_of(const Run& run, const std::optional<Record>& record) {
  if (!record) return Failure{"missing", "it has not run", run.command_line()};
  if (record->succeeded()) return std::nullopt;
  std::string error = record->result["error"].text();
  error = error.substr(0, std::min(error.find(":\n"), error.find('\n')));
  return Failure{record->status(), error, run.command_line()};
}

Results::Results(const Plan& plan, const Store& store, bool each_run) {
  const std::size_t count = each_run ? 1 : plan.runs_per_point();
  const bool shows_seed = each_run && !plan.seeds.empty();
  Tabulator tabulator{plan, store, *this};
  for (std::size_t first = 0; first < plan.runs(); first += count) {
    rows.push_back(tabulator.row_of(first, count));
    if (shows_seed) rows.back()["seed"] = plan.seeds[first % plan.seeds.size()]->shown;
  }

  for (const auto& option : plan.options) columns.push_back(column_of(option));
  if (shows_seed) columns.emplace_back("seed");
  for (const auto& column : columns) {
    const std::string first = cell_text(rows.front(), column);
    const auto differs = [&](const Row& row) { return cell_text(row, column) != first; };
    if (std::any_of(rows.begin(), rows.end(), differs)) varied.push_back(column);
  }
  columns.emplace_back("status");
  if (!each_run) columns.insert(columns.end(), {"seeds", "saturated_seeds", "failed_seeds"});
  for (const auto& figure : tabulator.figures()) columns.push_back(figure);
  columns.insert(columns.end(), {"build", "error"});
}

std::string Results::csv() const {
  std::string text;
  for (const auto& column : columns) text += csv_cell(column) + ",";
  text.back() = '\n';
  for (const Row& row : rows) {
    for (const auto& column : columns) {
      text += (row.contains(column) ? csv_cell(row.at(column)) : "") + ",";
    }
    text.back() = '\n';
  }
  return text;
}

Names Results::main_figures() const {
  Names figures;
  const auto figures_start = std::find(columns.begin(), columns.end(), "status");
  for (const char* name : {"saturation_load", "accepted_load", "latency_mean", "cycles",
                           "lower_bound_cycles", "simulated_cycles"}) {
    if (std::find(figures_start, columns.end(), name) != columns.end()) figures.emplace_back(name);
  }
  if (figures.size() > 1) std::erase(figures, "simulated_cycles");
  return figures;
}

std::string Results::summary() const {
  const Names figures = main_figures();
  Names headings = varied;
  headings.insert(headings.end(), figures.begin(), figures.end());
  headings.emplace_back("status");
  cli::Table table{headings};
  for (const Row& row : rows) {
    Names cells;
    for (const auto& column : headings) {
      cells.push_back(holds(figures, column) ? with_interval(row, column) : cell_text(row, column));
    }
    table.add_row(std::move(cells));
  }
  return table.text();
}

std::string Results::report(const std::string& title, const std::string& command_line) const {
  const auto status = std::find(columns.begin(), columns.end(), "status");
  cli::Fields fixed;
  for (auto column = columns.begin(); column != status; ++column) {
    if (!holds(varied, *column)) fixed.push_back({*column, cell_text(rows.front(), *column)});
  }
  fixed.push_back({"build", cell_text(rows.front(), "build")});

  const Names figures = main_figures();
  Value::List drawn;
  for (const Row& row : rows) {
    cli::Fields cells;
    // As text, since a script would round a seed of 64 bits.
    for (const auto& column : varied) cells.push_back({column, cell_text(row, column)});
    for (auto column = status; column != columns.end(); ++column) {
      const bool is_wanted = column == status || *column == "channel_load_bound" ||
                             holds(figures, column->substr(0, column->rfind("_ci95")));
      if (is_wanted) cells.push_back({*column, row.contains(*column) ? row.at(*column) : Value()});
    }
    drawn.emplace_back(std::move(cells));
  }
  const cli::Fields sweep{
      {"title", title}, {"varied", varied}, {"figures", figures}, {"rows", drawn}};
  return cli::page_with(
      cli::Fields{{"command", command_line}, {"sweep", sweep}, {"config", fixed}});
}

}  // namespace wormfold::sweep
