#include "wormfold/cli/codec.hpp"

#include <fmt/format.h>

#include <charconv>

#include "text.hpp"
#include "wormfold/errors.hpp"

namespace wormfold::cli {
namespace {

template <typename Number>
Number parse_number(std::string_view text, Number least, Number most, std::string_view kind) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  const bool is_number = error == std::errc{} && stop == end;
  if (is_number && value >= least && value <= most) return value;

  // A bound that only comes from the variable's type is worth naming only when it is passed.
  const bool is_bounded = static_cast<double>(most) < std::numeric_limits<int>::max();
  if (is_bounded || error == std::errc::result_out_of_range || value > most) {
    throw BadInput{fmt::format("'{}' is not {} from {} to {}", text, kind, least, most)};
  }
  throw BadInput{fmt::format("'{}' is not {} of {} or more", text, kind, least)};
}

}  // namespace

std::int64_t parse_signed(std::string_view text, std::int64_t least, std::int64_t most) {
  return parse_number(text, least, most, "a whole number");
}

std::uint64_t parse_unsigned(std::string_view text, std::uint64_t least, std::uint64_t most) {
  return parse_number(text, least, most, "a whole number");
}

double parse_real(std::string_view text, double least, double most) {
  return parse_number(text, least, most, "a number");
}

bool parse_bool(std::string_view text) {
  return choose_name("value", text, {"false", "true"}) == 1;
}

std::size_t parse_bytes(std::string_view text) {
  const auto digits = text.substr(0, text.find_first_not_of(kDigits));
  const auto unit = lower_case(trimmed(text.substr(digits.size())));
  int shift = 0;
  for (const std::string_view known : {"b", "kib", "mib", "gib"}) {
    if (!digits.empty() && (unit.empty() || unit == known)) {
      return parse_unsigned(digits, 0, std::numeric_limits<std::size_t>::max() >> shift) << shift;
    }
    shift += 10;
  }
  throw BadInput{fmt::format(
      "'{}' is not a size; give a whole number of B, KiB, MiB or GiB, such as 64KiB", text)};
}

std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  while (true) {
    const auto comma = text.find(',');
    items.push_back(trimmed(text.substr(0, comma)));
    if (comma == std::string_view::npos) return items;
    text.remove_prefix(comma + 1);
  }
}

}  // namespace wormfold::cli
