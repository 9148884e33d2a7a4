#pragma once

#include <array>
#include <concepts>
#include <string>
#include <string_view>

#include <boost/json/serializer.hpp>
#include <fmt/format.h>

namespace holdfast {

/// Writes JSON text from left to right. Building a `boost::json::value` first takes several times as long.
class json_writer {
public:
  [[nodiscard]] std::string finish() && { return std::move(text_); }

  void null() { word("null"); }
  void boolean(bool value) { word(value ? "true" : "false"); }

  void number(std::integral auto value) {
    const fmt::format_int digits{value};
    word({digits.data(), digits.size()});
  }

  void string(std::string_view value) {
    separate();
    for (quoter_.reset(value); !quoter_.done();) text_ += quoter_.read(quoted_.data(), quoted_.size());
  }

  /// The member's value comes next.
  void key(std::string_view name) {
    string(name);
    text_ += ':';
  }

  void object(const auto& write_members) { enclose('{', write_members, '}'); }
  void array(const auto& write_elements) { enclose('[', write_elements, ']'); }

private:
  void separate() {
    if (!text_.empty() && text_.back() != '{' && text_.back() != '[' && text_.back() != ':') text_ += ',';
  }

  void word(std::string_view literal) {
    separate();
    text_ += literal;
  }

  void enclose(char opening, const auto& write, char closing) {
    separate();
    text_ += opening;
    write();
    text_ += closing;
  }

  std::string text_;
  boost::json::serializer quoter_;
  std::array<char, 256> quoted_{};
};

}  // namespace holdfast
