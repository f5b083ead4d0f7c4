// How an option's value is read from text and shown again, by the type of its variable.
#pragma once

#include <concepts>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wormfold/cli/value.hpp"
#include "wormfold/names.hpp"
#include "wormfold/topology.hpp"

namespace wormfold::cli {

// These throw BadInput. The caller adds which option or file the text came from.
std::int64_t parse_signed(std::string_view text, std::int64_t least, std::int64_t most);
std::uint64_t parse_unsigned(std::string_view text, std::uint64_t least, std::uint64_t most);
double parse_real(std::string_view text, double least, double most);
bool parse_bool(std::string_view text);
/// "512", "64KiB", "1 MiB".
std::size_t parse_bytes(std::string_view text);
/// "5,0,9", with any spaces around the items.
std::vector<std::string_view> split_list(std::string_view text);

/// A size that users write with a unit.
struct Bytes {
  std::size_t count = 0;
};

/// Specialize it for a type of your own, or give `Options::add` a parser.
template <typename T>
struct Codec;

template <std::integral T>
struct Codec<T> {
  static constexpr std::string_view kPlaceholder = "N";
  static T parse(std::string_view text, T least = 0, T most = std::numeric_limits<T>::max()) {
    if constexpr (std::is_signed_v<T>) {
      return static_cast<T>(parse_signed(text, least, most));
    } else {
      return static_cast<T>(parse_unsigned(text, least, most));
    }
  }
  static Value show(T value) { return value; }
};

template <>
struct Codec<double> {
  static constexpr std::string_view kPlaceholder = "X";
  static double parse(std::string_view text, double least = 0,
                      double most = std::numeric_limits<double>::max()) {
    return parse_real(text, least, most);
  }
  static Value show(double value) { return value; }
};

template <>
struct Codec<bool> {
  static constexpr std::string_view kPlaceholder{};
  static bool parse(std::string_view text) { return parse_bool(text); }
  static Value show(bool value) { return value; }
};

template <>
struct Codec<std::string> {
  static constexpr std::string_view kPlaceholder = "NAME";
  static std::string parse(std::string_view text) { return std::string{text}; }
  static Value show(const std::string& value) { return value; }
};

template <>
struct Codec<std::filesystem::path> {
  static constexpr std::string_view kPlaceholder = "FILE";
  static std::filesystem::path parse(std::string_view text) { return text; }
  static Value show(const std::filesystem::path& value) { return value.string(); }
};

template <>
struct Codec<Bytes> {
  static constexpr std::string_view kPlaceholder = "SIZE";
  static Bytes parse(std::string_view text) { return {parse_bytes(text)}; }
  static Value show(Bytes value) { return value.count; }
};

template <>
struct Codec<NodeId> {
  static constexpr std::string_view kPlaceholder = "NODE";
  static NodeId parse(std::string_view text) {
    return node_at(parse_unsigned(text, 0, Topology::kMaxNodes - 1));
  }
  static Value show(NodeId value) { return index(value); }
};

template <>
struct Codec<Topology> {
  static constexpr std::string_view kPlaceholder = "SHAPE";
  static Topology parse(std::string_view text) { return Topology::parse(text); }
  static Value show(const Topology& value) { return value.name(); }
};

/// Any enum with a `hw::names` table.
template <typename Enum>
requires std::is_enum_v<Enum>
struct Codec<Enum> {
  static constexpr std::string_view kPlaceholder = "NAME";
  static Enum parse(std::string_view text) { return parse_name<Enum>("name", text); }
  static Value show(Enum value) { return name_of(value); }
};

template <typename T>
struct Codec<std::optional<T>> {
  static constexpr std::string_view kPlaceholder = Codec<T>::kPlaceholder;
  static std::optional<T> parse(std::string_view text, auto... range) {
    return Codec<T>::parse(text, range...);
  }
  static Value show(const std::optional<T>& value) {
    return value ? Codec<T>::show(*value) : Value();
  }
};

template <typename T>
struct Codec<std::vector<T>> {
  static constexpr std::string_view kPlaceholder = "LIST";
  static std::vector<T> parse(std::string_view text, auto... range) {
    std::vector<T> items;
    for (const auto item : split_list(text)) items.push_back(Codec<T>::parse(item, range...));
    return items;
  }
  static Value show(const std::vector<T>& items) {
    Value::List list;
    list.reserve(items.size());
    for (const auto& item : items) list.push_back(Codec<T>::show(item));
    return list;
  }
};

/// "a, b, c": an enum's names, for an option's help.
template <typename Enum>
std::string names_of() {
  std::string names;
  for (const auto& entry : hw::names<Enum>) {
    names.append(names.empty() ? "" : ", ").append(entry.second);
  }
  return names;
}

}  // namespace wormfold::cli
