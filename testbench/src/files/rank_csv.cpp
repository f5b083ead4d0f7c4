#include "wormfold/rank_csv.hpp"

#include <fmt/core.h>

#include <cstring>
#include <optional>

#include "files/csv_rows.hpp"
#include "files/numbers.hpp"
#include "text.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {
namespace {

constexpr std::size_t kIndexOffset = offsetof(Located<float>, index);

bool is_located(const Call& call) {
  return call.reduces() && has_location(call.op);
}

bool has_word(std::string_view cell) {
  const auto is_letter = [](unsigned char c, int /*unused*/) { return std::isalpha(c) != 0; };
  return std::search_n(cell.begin(), cell.end(), 3, 0, is_letter) != cell.end();
}

/// A title or a header. A row with a number in it is data, and so is "1O,2O", so a typo is
/// reported.
bool is_heading(const CsvCells& cells) {
  return !cells.any(is_number) && (!cells.any(starts_like_number) || cells.any(has_word));
}

/// The empty cells at the start of a row.
std::size_t margin_of(const CsvCells& cells) {
  std::size_t margin = 0;
  while (cells[margin].empty()) ++margin;
  return margin;
}

/// A cell, kept for a message.
struct Place {
  std::size_t line;
  std::size_t column;
  std::string text;
};

/// Turns rows of cells into rows of elements, all of one length.
class RowReader {
 public:
  RowReader(std::string_view file, char separator, const Call& call, int ranks)
      : file_{file}, separator_{separator}, call_{call}, ranks_{static_cast<std::size_t>(ranks)} {}

  void add(std::size_t line, const CsvCells& cells) {
    if (first_line_ == 0 && is_heading(cells)) {
      heading_ = cells;
      heading_line_ = line;
      ++headings_;
      return;
    }
    if (first_line_ == 0) start(line, cells);
    if (margin_of(cells) < margin_) refuse({first_line_, 0, ""}, "is empty");

    const std::size_t size = call_.element_size();
    auto& row = rows_.emplace_back((cells.size() - margin_) * size);
    for (std::size_t column = margin_; column < cells.size(); ++column) {
      read_cell(line, column, cells[column], std::span{row}.subspan((column - margin_) * size));
    }
    if (cells.size() - margin_ != width_) {
      throw BadInput{fmt::format(
          "{}:{}: this row has {} values, but line {} has {}; all rows must be equally long{}",
          file_, line, cells.size() - margin_, first_line_, width_,
          separator_ == ',' ? ", and a comma always starts a new value" : "")};
    }
    if (rows_.size() == ranks_ + 1) first_extra_line_ = line;
    may_be_one_column_ =
        may_be_one_column_ && could_be_one_number(cells[margin_], cells[margin_ + 1]);
  }

  /// A row for each rank, with an empty one for each that needs none.
  RankData finish() && {
    check_decimal_marks();
    if (rows_.empty()) throw BadInput{fmt::format("{}: there is no row of numbers", file_)};
    const bool root_alone = call_.collective == Collective::broadcast ||  //
                            call_.collective == Collective::scatter;
    // With as many lines as ranks, the headings may be rows that went wrong.
    const bool is_roots_row = root_alone && rows_.size() == 1 && headings_ + 1 != ranks_;
    if (rows_.size() != ranks_ && !is_roots_row) refuse_row_count();
    if (!root_alone) return std::move(rows_);
    RankData inputs(ranks_);
    inputs[call_.root] = std::move(rows_[is_roots_row ? 0 : call_.root]);
    return inputs;
  }

  /// Another way in which the rows could be meant.
  [[nodiscard]] std::optional<std::string> doubt(bool one_column_would_do) const {
    const std::size_t columns = margin_ + width_;
    if (may_be_one_column_ && one_column_would_do && heading_.size() != columns) {
      return fmt::format(
          "{}:{}: '{}' is read as two values, but the file could be one column of numbers with a "
          "comma in each. "
          "If so, write them like 1234.5; if not, make 'sep=,' the first line",
          file_, first_line_, first_pair_);
    }
    const std::size_t names = heading_.size();
    if (names < 2 || (names + 1 != columns && 2 * names != columns)) return std::nullopt;
    return fmt::format(
        "{}:{}: this header has {} names, but all {} values of each row are read; check for a "
        "column of row "
        "numbers, and for decimal commas",
        file_, heading_line_, names, width_);
  }

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] std::size_t first_line() const { return first_line_; }

 private:
  void start(std::size_t line, const CsvCells& cells) {
    first_line_ = line;
    margin_ = margin_of(cells);
    width_ = cells.size() - margin_;
    may_be_one_column_ = separator_ == ',' && width_ == 2;
    if (may_be_one_column_) first_pair_ = fmt::format("{},{}", cells[margin_], cells[margin_ + 1]);
    if (width_ == 1 || heading_.size() != cells.size()) return;
    const auto name = lower_case(heading_[margin_]);
    for (const std::string_view label : {"", "#", "id", "index", "node", "rank", "row"}) {
      if (name != label) continue;
      refuse({heading_line_, margin_, ""},
             fmt::format("is headed '{}', so it seems to number the rows; remove that column, or "
                         "rename it if it is data",
                         heading_[margin_]));
    }
  }

  /// Whether the comma between two cells could be a decimal mark or a thousands separator.
  [[nodiscard]] bool could_be_one_number(std::string_view left, std::string_view right) const {
    if (!is_digit(right.front())) return false;
    return (is_floating(call_.type) && is_number(fmt::format("{}.{}", left, right))) ||
           may_hold_thousands(fmt::format("{},{}", left, right.substr(0, right.find('.'))), ',');
  }

  void read_cell(std::size_t line, std::size_t column, std::string_view cell,
                 std::span<std::byte> element) {
    const auto place = [&] { return Place{line, column, std::string{cell}}; };
    if (cell.empty()) refuse(place(), "is empty");
    const bool has_leading_zero = cell.size() > 1 && cell[0] == '0' && is_digit(cell[1]);
    if (separator_ == ',' && column > margin_ && has_leading_zero) {
      refuse(place(),
             "looks like the end of a number with a decimal comma or a thousands separator; write "
             "numbers like 1000.05");
    }

    std::string with_point;
    if (cell.find(',') != std::string_view::npos) {
      if (!comma_) comma_ = place();
      comma_is_decimal_ = comma_is_decimal_ || !may_hold_thousands(cell, ',');
      with_point = cell;
      std::ranges::replace(with_point, ',', '.');
    }
    if (!point_ && cell.find('.') != std::string_view::npos) point_ = place();
    try {
      parse_element(call_.type, with_point.empty() ? cell : with_point, element);
    } catch (const BadInput& error) {
      const bool may_be_heading = line == first_line_ && headings_ == 0 && has_word(cell);
      refuse(place(), fmt::format("{}{}", error.what(),
                                  may_be_heading ? "; a title or header may hold no numbers" : ""));
    }
  }

  /// Decimal commas count only if some number proves them, and none has a point.
  void check_decimal_marks() const {
    if (comma_ && point_) {
      refuse(*comma_, fmt::format("has a comma, but '{}' on line {} has a point; use one decimal "
                                  "mark, and no thousands separators",
                                  point_->text, point_->line));
    }
    if (comma_ && !comma_is_decimal_) {
      refuse(*comma_,
             "could have a decimal comma or a thousands separator; use a decimal point, and no "
             "thousands separators");
    }
  }

  [[noreturn]] void refuse_row_count() const {
    std::string hint;
    if (rows_.size() == ranks_ + 1) {
      hint = fmt::format("; if line {} is a header, remove it", first_line_);
    } else if (rows_.size() < ranks_ && headings_ > 0) {
      hint = fmt::format("; line {} has no number, so it was taken for a header", heading_line_);
    }
    throw BadInput{fmt::format(
        "{}{}: there are {} rows of numbers for {} ranks; give one row per rank, or change "
        "--topology or --nodes{}",
        file_, first_extra_line_ == 0 ? "" : fmt::format(":{}", first_extra_line_), rows_.size(),
        ranks_, hint)};
  }

  [[noreturn]] void refuse(const Place& place, std::string_view reason) const {
    const auto shown = place.text.empty() ? "" : fmt::format(", '{:.40}',", place.text);
    throw BadInput{
        fmt::format("{}:{}: column {}{} {}", file_, place.line, place.column + 1, shown, reason)};
  }

  std::string_view file_;
  char separator_;
  const Call& call_;
  std::size_t ranks_;

  std::size_t headings_ = 0;
  std::size_t heading_line_ = 0;
  CsvCells heading_;

  std::size_t first_line_ = 0;
  std::size_t first_extra_line_ = 0;
  /// Empty columns to the left of the numbers.
  std::size_t margin_ = 0;
  std::size_t width_ = 0;
  RankData rows_;
  bool may_be_one_column_ = false;
  std::string first_pair_;

  std::optional<Place> comma_;
  std::optional<Place> point_;
  bool comma_is_decimal_ = false;
};

}  // namespace

RankData parse_inputs(std::string_view text, std::string_view file, Call& call, int ranks,
                      std::optional<std::string>* doubt) {
  const char separator = find_separator(text);
  RowReader reader{file, separator, call, ranks};
  for_each_row(text, separator, file, [&](std::size_t line, const CsvCells& cells) {
    if (line > 1 || !names_separator(text)) reader.add(line, cells);
  });
  const std::size_t width = reader.width();
  const std::size_t first_line = reader.first_line();
  call.count = 1;
  const std::size_t blocks = call.input_bytes(call.root, ranks) / call.element_size();
  if (doubt != nullptr) *doubt = reader.doubt(blocks == 1 && !names_separator(text));
  auto inputs = std::move(reader).finish();

  if (width % blocks != 0) {
    throw BadInput{fmt::format(
        "{}:{}: this row has {} values; {} needs an equal block for each of the {} ranks", file,
        first_line, width, name_of(call.collective), ranks)};
  }
  call.count = width / blocks;

  for (std::int32_t rank = 0; rank < ranks && is_located(call); ++rank) {
    for (std::size_t at = kIndexOffset; at < inputs[rank].size(); at += call.element_size()) {
      std::memcpy(&inputs[rank][at], &rank, sizeof rank);
    }
  }
  return inputs;
}

std::string format_outputs(const RankData& outputs, const Call& call) {
  const std::size_t size = call.element_size();
  const bool located = is_located(call);
  std::string text;
  for (const std::span<const std::byte> row : outputs) {
    if (row.empty()) continue;
    for (std::size_t at = 0; at < row.size(); at += size) {
      format_element(call.type, row.subspan(at), text);
      text += ',';
      if (!located) continue;
      format_element(DataType::i32, row.subspan(at + kIndexOffset), text);
      text += ',';
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace wormfold
