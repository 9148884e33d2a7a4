#include "holdfast/config/secret_text.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>

#include <boost/algorithm/string/trim.hpp>

#include "holdfast/config/load.hpp"

namespace holdfast {
namespace {

constexpr std::size_t text_bytes_max = std::size_t{1} << 20;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// A variable has one too if it was filled from a file.
std::string without_mark(std::string_view text) {
  return std::string{text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0)};
}

text_or_fault unreadable_file(std::string_view cause) {
  return tl::unexpected{fmt::format("names a file that cannot be read: {}", cause)};
}

}  // namespace

text_or_fault read_text(const std::filesystem::path& file) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> input{std::fopen(file.c_str(), "rbe"), std::fclose};
  if (!input) return unreadable_file(std::generic_category().message(errno));
  std::string text(text_bytes_max + 1, '\0');
  const std::size_t size = std::fread(text.data(), 1, text.size(), input.get());
  if (std::ferror(input.get()) != 0) return unreadable_file(std::generic_category().message(errno));
  if (size > text_bytes_max) return unreadable_file(fmt::format("it has over {} bytes", text_bytes_max));
  text.resize(size);
  if (text.find('\0') != std::string::npos)
    return unreadable_file("it is UTF-16 or binary; save it as UTF-8");
  return without_mark(text);
}

text_or_fault only_line(std::string_view text) {
  std::string line = boost::trim_copy(without_mark(text));
  if (line.empty()) return tl::unexpected<std::string>{"is empty"};
  if (line.find_first_of("\r\n") != std::string::npos)
    return tl::unexpected<std::string>{"has several lines; give the secret alone"};
  return line;
}

std::optional<variable_text> variable_or_file(const variable_lookup& variable, const std::string& name) {
  const std::string file_variable = name + "_FILE";
  const std::string text = value_of(variable, name);
  const std::filesystem::path file = value_of(variable, file_variable);
  if (file.empty() && text.empty()) return std::nullopt;
  if (file.empty()) return variable_text{name, without_mark(text)};
  if (!text.empty()) throw config_error{fmt::format("set {} or {}, not both", name, file_variable)};
  const text_or_fault content = read_text(file);
  if (!content) throw config_error{fmt::format("{} {}", file_variable, content.error())};
  return variable_text{file_variable, *content, file.parent_path()};
}

std::optional<variable_text> secret_variable(const variable_lookup& variable, const std::string& name) {
  std::optional<variable_text> given = variable_or_file(variable, name);
  if (!given) return std::nullopt;
  const text_or_fault line = only_line(given->text);
  if (!line) throw config_error{fmt::format("{} {}", given->origin, line.error())};
  given->text = *line;
  return given;
}

std::string value_of(const variable_lookup& variable, const std::string& name) {
  const char* value = variable ? variable(name.c_str()) : nullptr;
  return value != nullptr ? value : "";
}

}  // namespace holdfast
