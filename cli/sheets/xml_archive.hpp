#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct zip;

namespace holdfast::sheets {

/// A start tag. Names come without their namespaces.
class xml_tag {
public:
  xml_tag(std::string_view name, const char** attributes) : name_(name), attributes_(attributes) {}

  [[nodiscard]] std::string_view name() const { return name_; }
  /// Empty if there is none such.
  [[nodiscard]] std::string_view attribute(std::string_view wanted) const;

private:
  std::string_view name_;
  const char** attributes_;
};

struct xml_visitor {
  std::function<void(const xml_tag&)> on_start;
  /// `text` is what stands between the end tag and the tag before it.
  std::function<void(std::string_view name, std::string_view text)> on_end = [](auto, auto) {};
  /// Ends the reading early.
  std::function<bool()> has_enough = [] { return false; };
};

/// A zip file of XML parts, read with libzip and Expat a piece at a time. Throws what the user is to be told.
class xml_archive {
public:
  /// Refuses one that would unpack to more than a file's limit.
  explicit xml_archive(const std::filesystem::path& file);

  [[nodiscard]] bool has(const std::string& part) const;
  void read(const std::string& part, const xml_visitor& visitor) const;

private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

[[noreturn]] void refuse_damaged_workbook(std::string_view cause);

}  // namespace holdfast::sheets
