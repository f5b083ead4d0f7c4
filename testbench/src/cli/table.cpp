#include "wormfold/cli/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "text.hpp"

namespace wormfold::cli {

Table::Table(std::vector<std::string> headings) : rows_{std::move(headings)} {}

void Table::add_row(std::vector<std::string> cells) {
  cells.resize(rows_.front().size());
  rows_.push_back(std::move(cells));
}

std::string Table::text() const {
  std::vector<std::string> lines(rows_.size());
  for (std::size_t column = 0; column < rows_.front().size(); ++column) {
    std::size_t width = 0;
    for (const auto& row : rows_) width = std::max(width, row[column].size());
    const bool is_numeric = std::all_of(rows_.begin() + 1, rows_.end(), [&](const auto& row) {
      const auto first = row[column].find_first_not_of("+-");
      return first == std::string::npos || is_digit(row[column][first]);
    });
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const auto& cell = rows_[row][column];
      lines[row] +=
          is_numeric ? fmt::format("{:>{}}  ", cell, width) : fmt::format("{:<{}}  ", cell, width);
    }
  }
  std::string text;
  for (const auto& line : lines) text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  return text;
}

std::string format_bytes(std::size_t bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB"};
  std::size_t unit = 0;
  for (; bytes != 0 && bytes % 1024 == 0 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{} {}", bytes, kUnits[unit]);
}

}  // namespace wormfold::cli
