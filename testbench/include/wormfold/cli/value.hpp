#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace wormfold::cli {

struct Field;
/// A JSON object, in the order written: `Fields{{"mean", 3.5}, {"max", 12}}`.
using Fields = std::vector<Field>;

/// A JSON value. It keeps the JSON library, which is slow to compile, out of the commands.
struct Value {
  using List = std::vector<Value>;

  std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, List, Fields>
      data;

  Value();
  Value(bool flag);
  Value(std::int64_t number);
  Value(std::uint64_t number);
  Value(double number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(List list);
  Value(Fields fields);

  template <std::integral T>
  Value(T number)
      : Value(std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{number}) {}
  template <typename T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}
  template <typename T>
  Value(const std::vector<T>& items) : Value(List(items.begin(), items.end())) {}

  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  /// Throws BadInput.
  static Value from_json(std::string_view text);

  /// Null unless this is an object with that key.
  const Value& operator[](std::string_view key) const;
  [[nodiscard]] std::string json() const;
  /// The same on one line, with no spaces.
  [[nodiscard]] std::string compact_json() const;
  /// For people: no quotes, lists with commas, and nothing for null.
  [[nodiscard]] std::string text() const;
};

struct Field {
  std::string key;
  Value value;
};

}  // namespace wormfold::cli
