#include "wormfold/suggestion.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace wormfold {
namespace {

/// Case and punctuation are easy to get wrong, and tell no two names apart.
std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

/// The fewest letters to add, drop, change or swap with a neighbor.
std::size_t edits_between(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  auto above = row;
  auto two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above = above;
    above = row;
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min(std::min(above[j], row[j - 1]) + 1,
                        above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view text, const std::vector<std::string_view>& choices) {
  constexpr std::size_t kLettersPerEdit = 3;
  const std::string typed = letters_of(text);
  const std::string_view* best = nullptr;
  std::size_t fewest = std::string::npos;
  for (const std::string_view& choice : choices) {
    const std::string letters = letters_of(choice);
    const std::size_t edits = edits_between(typed, letters);
    const bool is_close = edits <= std::max(typed.size(), letters.size()) / kLettersPerEdit ||
                          (typed.size() >= kLettersPerEdit && letters.starts_with(typed));
    if (is_close && edits < fewest) {
      best = &choice;
      fewest = edits;
    }
  }
  return best == nullptr ? "" : "; did you mean '" + std::string{*best} + "'?";
}

}  // namespace wormfold
