#include "config/relaxed_json.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace warpminer::config {
namespace {

constexpr const char* bad_escape = R"(invalid escape; in a path, write \\ or /)";

// Rewrites relaxed JSON as strict JSON in which everything keeps its line and column.
class Tightener {
 public:
  explicit Tightener(std::string_view text) : text_(text) {}

  std::string run() {
    size_t last_token = npos;  // in strict_
    size_t open_comma = npos;  // one that follows a value, with no token after it yet
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (skip_blank()) continue;
      if ((c == '}' || c == ']') && open_comma != npos) strict_[open_comma] = ' ';
      const bool after_value = last_token != npos && std::string_view("{[,:").find(strict_[last_token]) == npos;
      open_comma = c == ',' && after_value ? strict_.size() : npos;
      last_token = strict_.size();
      if (c == '"') {
        copy_string();
      } else {
        if (c == '\'' || at_curly_quote()) fail("this is a curly or single quote; use \"");
        strict_ += text_[at_++];
      }
    }
    return strict_;
  }

 private:
  [[nodiscard]] bool at(std::string_view start) const { return text_.substr(at_).starts_with(start); }

  [[nodiscard]] bool at_curly_quote() const {
    return at("\u201c") || at("\u201d") || at("\u201e") || at("\u2018") || at("\u2019");
  }

  static bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

  [[noreturn]] void fail(const char* cause) const {
    const std::string_view before = text_.substr(0, at_);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    throw JsonError(cause, 1 + int(std::ranges::count(before, '\n')),
                    1 + int(std::ranges::count_if(line, starts_character)));
  }

  // White space or a comment. Text copied from a web page is often indented with no-break spaces.
  bool skip_blank() {
    size_t end = at_;
    if (at(" ") || at("\t") || at("\r") || at("\n")) {
      end += 1;
    } else if (at("\u00a0")) {
      end += 2;
    } else if (at("//") || at("#")) {
      end = std::min(text_.find_first_of("\r\n", at_), text_.size());
    } else if (at("/*")) {
      end = text_.find("*/", at_ + 2);
      if (end == npos) fail("this comment has no end; close it with */");
      end += 2;
    }
    const bool found = end != at_;
    for (; at_ < end; at_++) {
      if (starts_character(text_[at_])) strict_ += text_[at_] == '\n' ? '\n' : ' ';
    }
    return found;
  }

  void copy_string() {
    const size_t start = at_++;
    for (; !at("\""); at_++) {
      if (at_ >= text_.size() || at("\n") || at("\r")) {
        at_ = start;
        fail("this text has no closing \" on its line");
      }
      if (!at("\\")) continue;
      if (at_ + 1 == text_.size() || std::string_view(R"("\/bfnrtu)").find(text_[at_ + 1]) == npos) fail(bad_escape);
      at_++;
    }
    strict_ += text_.substr(start, ++at_ - start);
  }

  std::string_view text_;
  size_t at_ = 0;
  std::string strict_;
};

Json parse(std::string_view text) {
  const std::string strict = Tightener(without_byte_order_mark(text)).run();
  if (trimmed(strict).empty()) throw JsonError("the file is empty", 1, 1);
  try {
    return Json::parse(strict);
  } catch (const JsonError& error) {
    std::string cause = error.what();
    cause = cause.substr(0, cause.find(" near '"));
    if (cause.starts_with("invalid escape")) cause = bad_escape;
    if (cause.find("JSON_ALLOW_NUL") != npos) cause = "text cannot hold a zero byte; remove it";
    if (cause == "invalid token" && !trimmed(strict).starts_with('{')) cause = "the file must start with {";
    if (cause == "'}' expected" || cause == "']' expected") cause += "; is a comma missing before this?";
    if (cause == "invalid token") cause += "; text needs \" around it";
    throw JsonError(cause, error.line, error.column);
  }
}

}  // namespace

Json parse_relaxed_json(std::string_view text) {
  try {
    return parse(text);
  } catch (const JsonError& error) {
    // Asked only now, as a comment may hold any bytes.
    if (is_utf8_text(text)) throw;
    throw JsonError("the file is not UTF-8 text; save it as UTF-8", error.line, error.column);
  }
}

std::vector<RepeatedKey> repeated_keys(std::string_view text) {
  struct Container {
    std::map<std::string_view, std::string_view> members;
    std::string_view key;
    int line = 0;
    size_t value_start = npos;  // while a member's value is being read
    bool is_comment = false;

    [[nodiscard]] bool is_in_comment() const { return is_comment || key.starts_with('_'); }
  };
  const std::string strict = Tightener(without_byte_order_mark(text)).run();
  const auto part = [&](size_t from, size_t to) { return std::string_view(strict).substr(from, to - from); };
  std::vector<RepeatedKey> repeats;
  std::vector<Container> open;
  std::string_view last_string;
  int line = 1;
  for (size_t at = 0; at < strict.size(); at++) {
    const char c = strict[at];
    line += c == '\n';
    if (c == '"') {
      const size_t start = ++at;
      while (strict[at] != '"') at += strict[at] == '\\' ? 2 : 1;
      last_string = part(start, at);
    }
    if (c == '{' || c == '[') open.push_back({.is_comment = !open.empty() && open.back().is_in_comment()});
    if (open.empty()) continue;
    Container& inner = open.back();
    if (c == ':') std::tie(inner.key, inner.line, inner.value_start) = std::tuple(last_string, line, at + 1);
    if ((c == ',' || c == '}') && inner.value_start != npos) {
      const std::string_view value = part(std::exchange(inner.value_start, npos), at);
      const std::string_view earlier = std::exchange(inner.members[inner.key], value);
      if (!earlier.empty() && !inner.is_in_comment() && Json::parse(earlier) != Json::parse(value)) {
        repeats.push_back({std::string(inner.key), inner.line});
      }
    }
    if (c == '}' || c == ']') open.pop_back();
  }
  return repeats;
}

}  // namespace warpminer::config
