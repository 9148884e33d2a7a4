#include "holdfast/gateway/http/json_parser.hpp"

#include <limits>
#include <set>
#include <string>
#include <vector>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/value_stack.hpp>

#include "holdfast/base/numbers.hpp"
#include "holdfast/gateway/bad_request.hpp"

namespace holdfast::http {
namespace {

namespace json = boost::json;
using json::error_code;
using json::string_view;

/// The deepest valid request has three levels.
constexpr std::size_t depth_max = 16;

/// Up to here a double holds every whole number.
constexpr std::int64_t exact_double_max = std::int64_t{1} << 53;

/// Builds the value as Boost's own parser does, but sees the text of each number, and every key.
class builder {
public:
  static constexpr std::size_t max_array_size = json::array::max_size();
  static constexpr std::size_t max_object_size = json::object::max_size();
  static constexpr std::size_t max_string_size = json::string::max_size();
  static constexpr std::size_t max_key_size = json::string::max_size();

  json::value release() { return values_.release(); }

  bool on_document_begin(error_code& /*failure*/) {
    return done(&json::value_stack::reset, json::storage_ptr{});
  }
  bool on_array_end(std::size_t size, error_code& /*failure*/) {
    return done(&json::value_stack::push_array, size);
  }
  bool on_bool(bool value, error_code& /*failure*/) { return done(&json::value_stack::push_bool, value); }
  bool on_null(error_code& /*failure*/) { return done(&json::value_stack::push_null); }

  bool on_object_begin(error_code& /*failure*/) {
    keys_.emplace_back();
    return true;
  }

  bool on_object_end(std::size_t size, error_code& /*failure*/) {
    keys_.pop_back();
    return done(&json::value_stack::push_object, size);
  }

  bool on_key_part(string_view part, std::size_t /*size*/, error_code& /*failure*/) {
    key_.append(part);
    return true;
  }

  bool on_key(string_view part, std::size_t /*size*/, error_code& /*failure*/) {
    const auto [key, is_new] = keys_.back().insert(std::exchange(key_, {}).append(part));
    if (!is_new) reject("the field {} appears twice", excerpt(*key));
    return done(&json::value_stack::push_key, *key);
  }

  bool on_string_part(string_view part, std::size_t /*size*/, error_code& /*failure*/) {
    return done(&json::value_stack::push_chars, part);
  }

  bool on_string(string_view part, std::size_t /*size*/, error_code& /*failure*/) {
    return done(&json::value_stack::push_string, part);
  }

  bool on_int64(std::int64_t value, string_view /*text*/, error_code& /*failure*/) {
    return done(&json::value_stack::push_int64, value);
  }

  bool on_uint64(std::uint64_t /*value*/, string_view text, error_code& /*failure*/) {
    return done(&json::value_stack::push_string, text);
  }

  bool on_double(double /*rounded*/, string_view text, error_code& /*failure*/) {
    if (text.find_first_of(".eE") == string_view::npos) return done(&json::value_stack::push_string, text);
    const auto whole = parse_whole_number(text);
    const bool is_exact = whole && *whole <= exact_double_max && *whole >= -exact_double_max;
    return done(&json::value_stack::push_double,
                is_exact ? static_cast<double>(*whole) : std::numeric_limits<double>::quiet_NaN());
  }

  static bool on_document_end(error_code& /*failure*/) { return true; }
  static bool on_array_begin(error_code& /*failure*/) { return true; }
  static bool on_number_part(string_view /*part*/, error_code& /*failure*/) { return true; }
  static bool on_comment_part(string_view /*part*/, error_code& /*failure*/) { return true; }
  static bool on_comment(string_view /*part*/, error_code& /*failure*/) { return true; }

private:
  bool done(auto push, auto... arguments) {
    (values_.*push)(arguments...);
    return true;
  }

  json::value_stack values_;
  std::string key_;
  /// Of each object that is open.
  std::vector<std::set<std::string>> keys_;
};

}  // namespace

json::value parse_json(std::string_view text) {
  // Some Windows tools put one before every text that they save.
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  json::parse_options options;
  options.max_depth = depth_max;
  json::basic_parser<builder> parser{options};
  error_code failure;
  const std::size_t used = parser.write_some(false, text.data(), text.size(), failure);
  if (!failure && used < text.size()) failure = json::error::extra_data;
  if (failure == json::error::too_deep) reject("the body is nested more than {} deep", depth_max);
  if (failure) reject("the body is not JSON in UTF-8: {} at byte {}", failure.message(), used);
  return parser.handler().release();
}

}  // namespace holdfast::http
