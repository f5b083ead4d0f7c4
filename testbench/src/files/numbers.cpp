#include "files/numbers.hpp"

#include <fmt/compile.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "text.hpp"
#include "wormfold/arithmetic.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {
namespace {

static_assert(std::endian::native == std::endian::little, "integers are cut to their low bytes");

bool is_signed(DataType type) {
  return type <= DataType::i64;
}

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

struct Real {
  double value;
  bool overflowed;
};

/// Rounded once, to `Float`. Empty if it is no number.
template <typename Float>
std::optional<Real> read_real(std::string_view text) {
  const auto digits = without_sign(text);
  if (digits.starts_with('-')) return std::nullopt;
  Float magnitude = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, magnitude);
  if (error == std::errc::invalid_argument || stop != end) return std::nullopt;
  // from_chars does not tell a value too large from one that rounds to zero.
  const bool overflowed =
      error != std::errc{} && std::strtod(std::string{digits}.c_str(), nullptr) > 1;
  return Real{text.starts_with('-') ? -magnitude : magnitude, overflowed};
}

[[noreturn]] void refuse_spelling(std::string_view text) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c > 127; })) {
    throw BadInput{
        "is not a number: it has a character outside ASCII, such as a typographic minus or a "
        "no-break space"};
  }
  if (text.find_first_not_of("0123456789+-., '_") == std::string_view::npos) {
    throw BadInput{
        "is not a number; write numbers like -1234.5, without thousands separators, and with "
        "commas, semicolons or tabs between them"};
  }
  throw BadInput{"is not a number"};
}

/// The digits of a whole number that is written as 1500, 1500.00 or 1.500E+03. Empty for any other
/// number, also for 1.23457E+11, which is what a spreadsheet leaves of a longer one.
std::string whole_digits(std::string_view number) {
  const auto mantissa = number.substr(0, number.find_first_of("eE"));
  auto exponent = number.substr(std::min(mantissa.size() + 1, number.size()));
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  std::size_t shift = 0;
  const auto parsed = std::from_chars(exponent.data(), exponent.data() + exponent.size(), shift);
  if (!exponent.empty() && parsed.ec != std::errc{}) return {};

  const auto whole = mantissa.substr(0, mantissa.find('.'));
  const auto fraction = mantissa.substr(std::min(whole.size() + 1, mantissa.size()));
  if (!all_digits(whole) || shift > fraction.size()) return {};
  if (fraction.find_first_not_of('0', shift) != std::string_view::npos) return {};
  return std::string{whole}.append(fraction.substr(0, shift));
}

void parse_float(DataType type, std::string_view text, std::span<std::byte> element) {
  const auto real = type == DataType::f32 ? read_real<float>(text) : read_real<double>(text);
  if (!real) refuse_spelling(text);
  store_float(type, element, 0, real->value);
  if (real->overflowed || std::isinf(load_float(type, element, 0)) != std::isinf(real->value)) {
    throw BadInput{
        fmt::format("is too large for {}; use a wider --dtype, or write inf", name_of(type))};
  }
}

void parse_integer(DataType type, std::string_view text, std::span<std::byte> element) {
  auto digits = without_sign(text);
  std::string rewritten;
  if (!all_digits(digits)) {
    if (!is_number(text)) refuse_spelling(text);
    if (may_hold_thousands(text, '.')) {
      throw BadInput{
          fmt::format("has decimals or a thousands separator; {} takes neither", name_of(type))};
    }
    digits = rewritten = whole_digits(digits);
    if (digits.empty()) {
      throw BadInput{
          fmt::format("is not a whole number with all its digits, as {} needs", name_of(type))};
    }
  }
  std::uint64_t magnitude = 0;
  const auto error = std::from_chars(digits.data(), digits.data() + digits.size(), magnitude).ec;

  const std::uint64_t most = ~std::uint64_t{0} >> (64 - 8 * size_of(type) + is_signed(type));
  const std::uint64_t most_below_zero = is_signed(type) ? most + 1 : 0;
  const bool is_negative = text.starts_with('-');
  if (error != std::errc{} || magnitude > (is_negative ? most_below_zero : most)) {
    throw BadInput{fmt::format("does not fit {}, which holds {} to {}", name_of(type),
                               static_cast<std::int64_t>(-most_below_zero), most)};
  }
  const std::uint64_t bits = is_negative ? -magnitude : magnitude;
  std::memcpy(element.data(), &bits, size_of(type));
}

template <typename Number>
void append(std::string& text, Number value) {
  std::array<char, 32> digits;
  text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value));
}

}  // namespace

bool is_number(std::string_view text) {
  return read_real<double>(text).has_value();
}

bool may_hold_thousands(std::string_view text, char mark) {
  const auto digits = without_sign(text);
  const auto at = digits.find(mark);
  return at <= 3 && digits.size() == at + 4 && !digits.starts_with('0') &&
         all_digits(digits.substr(0, at)) && all_digits(digits.substr(at + 1));
}

void parse_element(DataType type, std::string_view text, std::span<std::byte> element) {
  (is_floating(type) ? parse_float : parse_integer)(type, text, element);
}

void format_element(DataType type, std::span<const std::byte> element, std::string& text) {
  if (is_floating(type)) {
    const double value = load_float(type, element, 0);
    if (std::isnan(value)) {
      text += "nan";
    } else if (type == DataType::f64) {
      append(text, value);
    } else {
      append(text, static_cast<float>(value));
    }
    return;
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, element.data(), size_of(type));
  if (is_signed(type)) {
    const auto unused_bits = 64 - 8 * size_of(type);
    append(text, static_cast<std::int64_t>(bits << unused_bits) >> unused_bits);
  } else {
    append(text, bits);
  }
}

}  // namespace wormfold
