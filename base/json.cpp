#include "base/json.hpp"

#include <fmt/core.h>
#include <jansson.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/text.hpp"

namespace warpminer {
namespace {

// Jansson's parser goes on with half a token when it gets no memory, and an exception would leak all that it holds.
void* allocate_or_terminate(size_t size) noexcept {
  if (void* memory = std::malloc(size)) return memory;
  try {
    throw std::bad_alloc();  // for the handler to report
  } catch (const std::bad_alloc&) {
    std::terminate();
  }
}

[[maybe_unused]] const bool allocator_is_set = (json_set_alloc_funcs(allocate_or_terminate, std::free), true);

// Each value but the first follows a comma or an opening bracket.
void check_size(std::string_view text, size_t most_values) {
  size_t values = 1;
  bool quoted = false;
  for (size_t at = 0; at < text.size(); at++) {
    const char c = text[at];
    if (c == '\\') at++;
    if (c == '"') quoted = !quoted;
    if (quoted || (c != ',' && c != '[' && c != '{') || ++values <= most_values) continue;
    const std::string_view before = text.substr(0, at);
    throw JsonTooLarge(fmt::format("there are more than {} values", most_values),
                       1 + int(std::ranges::count(before, '\n')), int(at - before.rfind('\n')));
  }
}

json_t* or_null(json_t* value) { return value != nullptr ? value : json_null(); }

json_t* load(const auto& load_with_flags) {
  json_error_t error{};
  json_t* value = load_with_flags(JSON_DECODE_ANY, &error);
  // Pools announce difficulties beyond 2^63 as integers.
  if (value == nullptr && json_error_code(&error) == json_error_numeric_overflow) {
    value = load_with_flags(JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &error);
  }
  if (value == nullptr) throw JsonError(printable(error.text), std::max(error.line, 1), std::max(error.column, 1));
  return value;
}

std::string with_long_integers_quoted(std::string_view text) {
  std::string result;
  bool quoted = false;
  for (size_t at = 0; at < text.size();) {
    const size_t number_end = quoted ? at : std::min(text.find_first_not_of("0123456789+-.eE", at), text.size());
    const std::string_view token = text.substr(at, text[at] == '\\' ? 2 : std::max<size_t>(number_end - at, 1));
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
    const char* quote = error == std::errc::result_out_of_range && end == token.data() + token.size() ? "\"" : "";
    result.append(quote).append(token).append(quote);
    quoted ^= token == "\"";
    at += token.size();
  }
  return result;
}

}  // namespace

Json::Json() : value_(json_null()) {}
Json::Json(bool value) : value_(json_boolean(value)) {}
Json::Json(double value) : value_(or_null(json_real(value))) {}

Json::Json(std::string_view text) : Json() {
  const std::string valid = valid_utf8(text);
  value_ = or_null(json_stringn_nocheck(valid.data(), valid.size()));
}

Json::Json(const Json& other) : value_(json_incref(other.value_)) {}
Json::Json(Json&& other) noexcept : value_(std::exchange(other.value_, json_null())) {}
Json::~Json() { json_decref(value_); }

Json& Json::operator=(Json other) noexcept {
  std::swap(value_, other.value_);
  return *this;
}

Json Json::adopt(json_t* value) {
  Json json;
  json.value_ = or_null(value);
  return json;
}

Json Json::from_integer(std::int64_t value) { return adopt(json_integer(value)); }

Json Json::array(std::initializer_list<Json> items) {
  Json json = adopt(json_array());
  for (const Json& item : items) json.push(item);
  return json;
}

Json Json::object(std::initializer_list<Member> members) {
  Json json = adopt(json_object());
  for (const auto& [key, value] : members) json.set(key, value);
  return json;
}

Json Json::parse(std::string_view text, size_t most_values) {
  if (text.empty()) throw JsonError("the text is empty", 1, 1);
  check_size(text, most_values);
  return adopt(
      load([&](size_t flags, json_error_t* error) { return json_loadb(text.data(), text.size(), flags, error); }));
}

Json Json::parse_exactly(std::string_view text, size_t most_values) {
  return parse(with_long_integers_quoted(text), most_values);
}

Json Json::parse_file(const std::string& path) {
  return adopt(load([&](size_t flags, json_error_t* error) { return json_load_file(path.c_str(), flags, error); }));
}

bool Json::is_null() const { return json_is_null(value_); }
bool Json::is_array() const { return json_is_array(value_); }
bool Json::is_object() const { return json_is_object(value_); }

std::optional<bool> Json::boolean() const {
  if (!json_is_boolean(value_)) return std::nullopt;
  return json_is_true(value_);
}

std::optional<std::int64_t> Json::integer() const {
  if (json_is_integer(value_)) return json_integer_value(value_);
  const auto real = number();
  if (!real || std::trunc(*real) != *real || std::abs(*real) > 0x1p53) return std::nullopt;
  return std::int64_t(*real);
}

std::optional<double> Json::number() const {
  if (!json_is_number(value_)) return std::nullopt;
  return json_number_value(value_);
}

std::optional<std::string_view> Json::string() const {
  if (!json_is_string(value_)) return std::nullopt;
  return std::string_view(json_string_value(value_), json_string_length(value_));
}

Json Json::operator[](std::string_view key) const {
  return adopt(json_incref(json_object_get(value_, std::string(key).c_str())));
}

Json Json::operator[](size_t index) const { return adopt(json_incref(json_array_get(value_, index))); }

bool Json::contains(std::string_view key) const { return json_object_get(value_, std::string(key).c_str()) != nullptr; }

size_t Json::size() const { return is_array() ? json_array_size(value_) : json_object_size(value_); }

std::vector<Json> Json::items() const {
  std::vector<Json> items(json_array_size(value_));
  for (size_t i = 0; i < items.size(); i++) items[i] = (*this)[i];
  return items;
}

std::vector<Json::Member> Json::members() const {
  std::vector<Member> members;
  for (void* at = json_object_iter(value_); at != nullptr; at = json_object_iter_next(value_, at)) {
    members.emplace_back(json_object_iter_key(at), adopt(json_incref(json_object_iter_value(at))));
  }
  return members;
}

Json& Json::push(const Json& item) {
  json_array_append(value_, item.value_);
  return *this;
}

Json& Json::set(std::string_view key, const Json& value) {
  json_object_set(value_, valid_utf8(key).c_str(), value.value_);
  return *this;
}

std::string Json::dump(int indent) const {
  const auto write = [](const char* piece, size_t size, void* text) noexcept {
    static_cast<std::string*>(text)->append(piece, size);
    return 0;
  };
  const size_t layout = indent > 0 ? JSON_INDENT(indent) : JSON_COMPACT;
  std::string text;
  json_dump_callback(value_, write, &text, layout | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
  return text;
}

bool Json::operator==(const Json& other) const { return json_equal(value_, other.value_) != 0; }

}  // namespace warpminer
