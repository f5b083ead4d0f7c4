#include "files/csv_rows.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <memory>

#include "text.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/files.hpp"

namespace wormfold {
namespace {

/// Takes one line, with its LF, CRLF or CR, off the front of `text`.
std::string_view take_line(std::string_view& text) {
  const auto is_break = [](char c) { return c == '\n' || c == '\r'; };
  auto length = static_cast<std::size_t>(std::ranges::find_if(text, is_break) - text.begin());
  length += text.substr(length).starts_with("\r\n") ? 2 : 1;
  const auto line = text.substr(0, length);
  text.remove_prefix(line.size());
  return line;
}

/// What libcsv's callbacks collect. They are called from C, so the rows are handled outside them.
struct Row {
  CsvCells cells;
  bool is_complete = false;

  static void add_cell(void* data, std::size_t size, void* row) {
    static_cast<Row*>(row)->cells.add(trimmed({static_cast<const char*>(data), size}));
  }
  static void complete(int /*terminator*/, void* row) {
    static_cast<Row*>(row)->is_complete = true;
  }
};

}  // namespace

bool CsvCells::any(bool (*test)(std::string_view)) const {
  for (std::size_t column = 0; column < size(); ++column) {
    if (test((*this)[column])) return true;
  }
  return false;
}

void CsvCells::add(std::string_view cell) {
  static_assert(kMaxTextFileBytes <= UINT32_MAX);
  ends_.push_back(static_cast<std::uint32_t>(text_.append(cell).size()));
}

void CsvCells::drop_empty_end() {
  while (!empty() && (*this)[size() - 1].empty()) ends_.pop_back();
}

void CsvCells::clear() {
  text_.clear();
  ends_.clear();
}

bool starts_like_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("+-."), text.size()));
  if (!text.empty() && is_digit(text.front())) return true;
  const auto word = lower_case(text.substr(0, text.find_first_of("\",;|\t\r\n ")));
  return word == "nan" || word == "inf" || word == "infinity";
}

bool names_separator(std::string_view text) {
  return text.starts_with("sep=") && text.size() > 4;
}

char find_separator(std::string_view text) {
  if (names_separator(text)) return text[4];
  // The last such line, because a title may start with a digit and hold any punctuation.
  std::string_view numbers;
  while (!text.empty()) {
    auto line = take_line(text);
    line.remove_prefix(std::min(line.find_first_not_of("\",;|\t "), line.size()));
    const bool has_separator = line.find_first_of(",;|\t") != std::string_view::npos;
    if (starts_like_number(line) && (has_separator || numbers.empty())) numbers = line;
  }
  // A comma beside one of the others is inside a number, unless the tabs are only padding.
  const auto has = [&](auto part) { return numbers.find(part) != std::string_view::npos; };
  if (has(';')) return ';';
  if (has('|')) return '|';
  const bool is_padding = has(",\t") || has("\t,");
  return has('\t') && !is_padding ? '\t' : ',';
}

void for_each_row(std::string_view text, char separator, std::string_view file,
                  const RowHandler& handle) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner{&parser, csv_free};
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, std::size_t{1} << 20);

  Row row;
  std::size_t first_line = 1;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const auto line = take_line(text);
    const auto parsed =
        csv_parse(&parser, line.data(), line.size(), Row::add_cell, Row::complete, &row);
    if (parsed != line.size() ||
        (text.empty() && csv_fini(&parser, Row::add_cell, Row::complete, &row) != 0)) {
      throw BadInput{
          fmt::format("{}:{}: a quote is not closed, or stands inside a cell", file, first_line)};
    }
    if (!row.is_complete) continue;
    row.cells.drop_empty_end();
    if (!row.cells.empty()) handle(first_line, row.cells);
    row.cells.clear();
    row.is_complete = false;
    first_line = number + 1;
  }
}

}  // namespace wormfold
