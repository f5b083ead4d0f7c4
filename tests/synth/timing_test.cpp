// Plays the timing tables of docs/integration.md on the RTL.
#include <algorithm>
#include <fstream>
#include <sstream>

#include "dut.hpp"
#include "support/catch.hpp"
#include "wormfold/hardware.hpp"

namespace wormfold::rtl {
namespace {

/// A pin's name, and then its value in each cycle.
using Row = std::vector<std::string>;
using Table = std::vector<Row>;

Row cells_of(std::string line) {
  std::erase_if(line, [](char c) { return c == ' ' || c == '`'; });
  std::istringstream text{line.substr(1)};
  Row row;
  for (std::string cell; std::getline(text, cell, '|');) row.push_back(cell);
  return row;
}

std::vector<Table> timing_tables() {
  std::ifstream page{INTEGRATION_PAGE};
  std::vector<Table> tables;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("| Cycle |")) tables.emplace_back();
    if (line.starts_with("| `") && !tables.empty()) tables.back().push_back(cells_of(line));
  }
  return tables;
}

Word value_of(const std::string& cell) {
  return cell.empty() ? 0 : std::stoull(cell, nullptr, 16);
}

void play(const Table& table, Dut& dut) {
  const auto is_input = [](const Row& row) { return row.front().ends_with("_i"); };
  for (std::size_t column = 1; column < table.front().size(); ++column) {
    for (const Row& row : table) {
      if (is_input(row)) dut[row.front()].set(value_of(row.at(column)));
    }
    dut.settle();
    for (const Row& row : table) {
      if (is_input(row) || row.at(column).empty()) continue;
      INFO(row.front() << " in cycle " << column - 1);
      CHECK(dut[row.front()].get() == value_of(row.at(column)));
    }
    dut.tick();
  }
  for (const Row& row : table) {
    if (is_input(row)) dut[row.front()].set(0);
  }
}

TEST_CASE("the host ports keep the timing that the manual shows") {
  const std::vector<Table> tables = timing_tables();
  REQUIRE(tables.size() == 4);
  for (const Variant& variant : variants_of("wf_node")) {
    INFO(variant.name);
    Dut dut{variant, 1};
    dut["dimension_i"].put(hw::Dimension{.top = 7, .mask = 7});
    dut["straps_i"].put(
        hw::Straps{.link_cycles_per_flit = 1, .packet_flits = 5, .node = 5, .address = 5});
    dut.reset();
    for (const Table& table : tables) play(table, dut);
  }
}

}  // namespace
}  // namespace wormfold::rtl
