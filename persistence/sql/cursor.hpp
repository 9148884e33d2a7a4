#pragma once

#include <memory>
#include <string>
#include <utility>

#include "holdfast/persistence/sql/cells.hpp"

namespace holdfast::sql {

/// The result of a statement, as a driver has it.
class row_source {
public:
  virtual ~row_source() = default;

  virtual bool next() = 0;
  [[nodiscard]] virtual bool is_null(int column) const = 0;

  /// A null reads as 0, or as empty.
  [[nodiscard]] virtual std::int64_t integer(int column) const = 0;
  [[nodiscard]] virtual std::string_view bytes(int column) const = 0;
};

class cursor {
public:
  /// Without a source there are no rows.
  explicit cursor(std::unique_ptr<row_source> source) : source_(std::move(source)) {}

  /// Steps to the next row, if there is one.
  bool next() {
    column_ = 0;
    return source_ && source_->next();
  }

  /// Reads the current row's columns in order. Views last until the next step.
  template <class... Values>
  void read(Values&... values) {
    (read_one(values), ...);
  }

  template <class Value>
  [[nodiscard]] Value read() {
    Value value{};
    read_one(value);
    return value;
  }

private:
  void read_one(std::string_view& value) { value = source_->bytes(column_++); }
  void read_one(std::string& value) { value = read<std::string_view>(); }
  void read_one(instant& value) { value = instant{millis{source_->integer(column_++)}}; }

  template <stored_as_integer Value>
  void read_one(Value& value) {
    value = static_cast<Value>(source_->integer(column_++));
  }

  template <class Tag>
  void read_one(name<Tag>& value) {
    value = read<std::string_view>();
  }

  template <class Value>
  void read_one(std::optional<Value>& value) {
    if (!source_->is_null(column_)) return read_one(value.emplace());
    value.reset();
    ++column_;
  }

  std::unique_ptr<row_source> source_;
  int column_ = 0;
};

}  // namespace holdfast::sql
