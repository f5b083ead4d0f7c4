#pragma once

#include <string>
#include <vector>

namespace wormfold::cli {

/// Text in aligned columns. A column of numbers, with or without units, is aligned to the right.
class Table {
 public:
  explicit Table(std::vector<std::string> headings);

  void add_row(std::vector<std::string> cells);
  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

/// "8 B", "64 KiB", "1536 B": in the largest unit that divides it.
std::string format_bytes(std::size_t bytes);

}  // namespace wormfold::cli
