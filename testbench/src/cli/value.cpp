#include "wormfold/cli/value.hpp"

#include <nlohmann/json.hpp>

#include "wormfold/errors.hpp"

namespace wormfold::cli {
namespace {

using Json = nlohmann::ordered_json;

struct ToJson {
  Json operator()(const auto& scalar) const { return scalar; }
  Json operator()(const Value::List& list) const {
    auto array = Json::array();
    for (const auto& item : list) array.push_back(std::visit(*this, item.data));
    return array;
  }
  Json operator()(const Fields& fields) const {
    auto object = Json::object();
    for (const auto& field : fields) object[field.key] = std::visit(*this, field.value.data);
    return object;
  }
};

Value value_of_json(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_unsigned()) return json.get<std::uint64_t>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_null()) return {};
  Value::List list;
  Fields fields;
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (json.is_array()) {
      list.push_back(value_of_json(*item));
    } else {
      fields.push_back({item.key(), value_of_json(*item)});
    }
  }
  return json.is_array() ? Value(std::move(list)) : Value(std::move(fields));
}

std::string dump(const Value& value, int indent) {
  // A file's name need not be UTF-8.
  return std::visit(ToJson{}, value.data).dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Value::Value() = default;
Value::Value(bool flag) : data{flag} {}
Value::Value(std::int64_t number) : data{number} {}
Value::Value(std::uint64_t number) : data{number} {}
Value::Value(double number) : data{number} {}
Value::Value(std::string text) : data{std::move(text)} {}
Value::Value(std::string_view text) : data{std::string{text}} {}
Value::Value(const char* text) : data{std::string{text}} {}
Value::Value(List list) : data{std::move(list)} {}
Value::Value(Fields fields) : data{std::move(fields)} {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value Value::from_json(std::string_view text) try {
  return value_of_json(Json::parse(text));
} catch (const Json::exception& error) {
  const std::string_view message = error.what();
  // The library's number for the error comes first, in brackets.
  throw BadInput{std::string{message.substr(message.find("] ") + 2)}};
}

const Value& Value::operator[](std::string_view key) const {
  static const Value null;
  if (const auto* fields = std::get_if<Fields>(&data)) {
    for (const Field& field : *fields) {
      if (field.key == key) return field.value;
    }
  }
  return null;
}

std::string Value::json() const {
  return dump(*this, 2);
}

std::string Value::compact_json() const {
  return dump(*this, -1);
}

std::string Value::text() const {
  if (std::holds_alternative<std::nullptr_t>(data)) return "";
  if (const auto* text = std::get_if<std::string>(&data)) return *text;
  if (const auto* flag = std::get_if<bool>(&data)) return *flag ? "yes" : "no";
  if (const auto* list = std::get_if<List>(&data)) {
    std::string joined;
    for (const auto& item : *list) joined.append(joined.empty() ? "" : ",").append(item.text());
    return joined;
  }
  return json();
}

}  // namespace wormfold::cli
