#include "wormfold/cli/value.hpp"

#include <nlohmann/json.hpp>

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

std::string Value::json() const {
  // A file's name need not be UTF-8.
  return std::visit(ToJson{}, data).dump(2, ' ', false, Json::error_handler_t::replace);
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
