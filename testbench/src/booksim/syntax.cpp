#include "booksim/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "text.hpp"
#include "wormfold/errors.hpp"

namespace wormfold::booksim {
namespace {

bool is_in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
         std::string_view{"_-+./,(){}"}.find(c) != std::string_view::npos;
}

bool brackets_match(std::string_view value) {
  std::string expected;
  for (const char c : value) {
    if (c == '(' || c == '{') expected += c == '(' ? ')' : '}';
    if (c != ')' && c != '}') continue;
    if (!expected.ends_with(c)) return false;
    expected.pop_back();
  }
  return expected.empty();
}

class Reader {
 public:
  Reader(std::string_view text, std::string_view file) : rest_{text}, file_{file} { advance(0); }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  Assignment assignment() {
    // A statement that is cut short is blamed, not the one after it.
    where_ = fmt::format("{}:{}", file_, line_);
    if (rest_.starts_with("/*")) refuse("// in place of /*, which BookSim does not have");
    Assignment read{.key = word("a key; statements are 'key = value;' and comments start with //")};
    read.origin = fmt::format("{}: {}", where_, read.key);
    expect('=', read.key);
    read.value = word(fmt::format("a value for {}, without quotation marks", read.key));
    if (!brackets_match(read.value)) {
      throw BadInput{fmt::format("{}: the brackets of '{}' do not match; a list has no spaces",
                                 read.origin, read.value)};
    }
    expect(';', fmt::format("{} = {}", read.key, read.value));
    return read;
  }

 private:
  /// Drops `length` characters, and the blanks and comments after them.
  void advance(std::size_t length) {
    rest_.remove_prefix(length);
    while (!rest_.empty()) {
      if (rest_.starts_with("//")) {
        rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
      } else if (std::isspace(static_cast<unsigned char>(rest_.front())) != 0) {
        if (rest_.front() == '\n' || (rest_.front() == '\r' && !rest_.starts_with("\r\n"))) ++line_;
        rest_.remove_prefix(1);
      } else {
        return;
      }
    }
  }

  std::string word(std::string_view expected) {
    std::string text{rest_.begin(), std::ranges::find_if_not(rest_, is_in_word)};
    if (text.empty()) refuse(expected);
    // As in BookSim, a comment may touch a number or a list, but becomes part of any other word.
    if (is_digit(text.front()) || text.front() == '{') text = text.substr(0, text.find("//"));
    advance(text.size());
    return text;
  }

  void expect(char mark, std::string_view after) {
    if (!rest_.starts_with(mark)) refuse(fmt::format("'{}' after '{}'", mark, after));
    advance(1);
  }

  [[noreturn]] void refuse(std::string_view expected) const {
    const bool is_unseen = !rest_.empty() && static_cast<unsigned char>(rest_.front()) > 127;
    throw BadInput{fmt::format(
        "{}: expected {}{}", where_, expected,
        is_unseen ? "; it has a character outside ASCII, such as a no-break space" : "")};
  }

  std::string_view rest_;
  std::string_view file_;
  std::size_t line_ = 1;
  std::string where_;
};

/// BookSim keeps a key's list apart from its number, and prefers the list.
bool outlasts(std::string_view earlier, std::string_view later) {
  return earlier.starts_with('{') && later.find_first_of("-.0123456789") == 0;
}

}  // namespace

std::vector<Assignment> parse(std::string_view text, std::string_view file) {
  constexpr std::size_t kMostKeys = 1000;
  std::vector<Assignment> assignments;
  for (Reader reader{text, file}; !reader.at_end();) {
    Assignment next = reader.assignment();
    const auto earlier = std::ranges::find(assignments, next.key, &Assignment::key);
    if (assignments.size() == kMostKeys) {
      throw BadInput{fmt::format("{}: the file has more keys than BookSim knows", next.origin)};
    }
    if (earlier == assignments.end()) {
      assignments.push_back(std::move(next));
    } else if (!outlasts(earlier->value, next.value)) {
      *earlier = std::move(next);
    }
  }
  if (assignments.empty()) {
    throw BadInput{fmt::format("{}:1: expected at least one 'key = value;'", file)};
  }
  return assignments;
}

std::vector<std::string_view> items_of(std::string_view value) {
  if (!value.starts_with('{') || !value.ends_with('}')) return {value};
  std::vector<std::string_view> items;
  std::size_t start = 1;
  int depth = 0;
  for (std::size_t at = 1; at < value.size(); ++at) {
    const char c = value[at];
    if (at + 1 == value.size() || (c == ',' && depth == 0)) {
      items.push_back(value.substr(start, at - start));
      start = at + 1;
    }
    if (c == '{' || c == '(') ++depth;
    if (c == '}' || c == ')') --depth;
  }
  return items;
}

}  // namespace wormfold::booksim
