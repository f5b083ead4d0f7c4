#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace wormfold {

/// Whether the text starts with a line such as "sep=;", as spreadsheets know it.
bool names_separator(std::string_view text);

/// The separator that such a line names, or else the one in the last row of numbers.
char find_separator(std::string_view text);

/// Whether the text begins as a number does, even if it goes on otherwise.
bool starts_like_number(std::string_view text);

/// One row. It may hold a rank's whole gigabyte, so a cell costs only four bytes beside its text.
class CsvCells {
 public:
  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] bool empty() const { return ends_.empty(); }
  std::string_view operator[](std::size_t column) const {
    const std::size_t begin = column == 0 ? 0 : ends_[column - 1];
    return std::string_view{text_}.substr(begin, ends_[column] - begin);
  }
  [[nodiscard]] bool any(bool (*test)(std::string_view)) const;

  void add(std::string_view cell);
  void drop_empty_end();
  void clear();

 private:
  std::string text_;
  std::vector<std::uint32_t> ends_;
};

/// Called with the row's first line, counted from 1, and its cells up to the last that is not
/// empty.
using RowHandler = std::function<void(std::size_t line, const CsvCells& cells)>;

/// Visits each row that has something in it. Throws BadInput, naming `file`, for a broken quote.
void for_each_row(std::string_view text, char separator, std::string_view file,
                  const RowHandler& handle);

}  // namespace wormfold
