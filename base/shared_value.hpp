#pragma once

#include <memory>
#include <utility>

namespace holdfast {

/// A value that is usually left at its default, and then costs a null pointer. Copies share it until one of
/// them is changed.
template <class Value>
struct shared_value {
  [[nodiscard]] const Value& operator*() const { return stored ? *stored : standard(); }
  [[nodiscard]] const Value* operator->() const { return &**this; }

  /// The reference is good until this is copied.
  [[nodiscard]] Value& change() {
    auto own = std::make_shared<Value>(**this);
    stored = own;
    return *own;
  }

  friend bool operator==(const shared_value& left, const shared_value& right) {
    return left.stored == right.stored || *left == *right;
  }

  std::shared_ptr<const Value> stored;

private:
  static const Value& standard() {
    static const Value value{};
    return value;
  }
};

template <class Value>
[[nodiscard]] shared_value<Value> share_value(Value value) {
  return {value == Value{} ? nullptr : std::make_shared<const Value>(std::move(value))};
}

}  // namespace holdfast
