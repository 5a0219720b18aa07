// JSON values: an owning handle on Jansson's.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct json_t;

namespace warpminer {

// what() is the cause alone. It may quote the text near the mistake.
struct JsonError : std::runtime_error {
  JsonError(const std::string& cause, int at_line, int at_column)
      : std::runtime_error(cause), line(at_line), column(at_column) {}
  int line;    // from 1
  int column;  // in characters, from 1
};

struct JsonTooLarge : JsonError {
  using JsonError::JsonError;
};

// Copies share their contents. Reading never fails: what is missing is null, and a value of another type is empty.
class Json {
 public:
  using Member = std::pair<std::string_view, Json>;

  // A value of three characters can take 230 bytes once parsed, so a limit on a text's length is not enough.
  static constexpr size_t usual_most_values = 10'000;

  // Scalars convert implicitly, so that arrays and objects can be written as lists.
  // NOLINTBEGIN(*-explicit-constructor)
  Json();
  Json(std::nullptr_t) : Json() {}
  Json(bool value);
  Json(double value);           // null unless finite
  Json(std::string_view text);  // bytes that are not UTF-8 become U+FFFD
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  template <std::integral T>
  Json(T value) : Json(std::in_range<std::int64_t>(value) ? from_integer(std::int64_t(value)) : Json(double(value))) {}
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  // NOLINTEND(*-explicit-constructor)

  static Json array(std::initializer_list<Json> items = {});
  static Json object(std::initializer_list<Member> members = {});

  // Throws JsonError, or JsonTooLarge before it takes any memory. Nesting is limited to 2048 levels, and of duplicate
  // keys the last wins. Integers are exact, unless the text holds one beyond 64 bits: then all its numbers are reals.
  static Json parse(std::string_view text, size_t most_values = usual_most_values);

  // The same, but an integer beyond 64 signed bits becomes the string of its digits, and so every integer is exact.
  static Json parse_exactly(std::string_view text, size_t most_values = usual_most_values);

  // As parse() with no limit on values, so only for the project's own files.
  static Json parse_file(const std::string& path);

  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] std::optional<bool> boolean() const;
  [[nodiscard]] std::optional<std::int64_t> integer() const;  // also a whole real up to 2^53
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] std::optional<std::string_view> string() const;  // lives as long as this value or its container

  [[nodiscard]] Json operator[](std::string_view key) const;
  [[nodiscard]] Json operator[](size_t index) const;
  [[nodiscard]] bool contains(std::string_view key) const;
  [[nodiscard]] size_t size() const;  // of an array or an object, else 0
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] std::vector<Member> members() const;  // in the order of insertion; the keys live as long as the object

  Json& push(const Json& item);
  Json& set(std::string_view key, const Json& value);

  // On one line without spaces, or indented. Reals keep 15 digits.
  [[nodiscard]] std::string dump(int indent = 0) const;

  bool operator==(const Json& other) const;

 private:
  static Json adopt(json_t* value);
  static Json from_integer(std::int64_t value);

  json_t* value_;
};

}  // namespace warpminer
