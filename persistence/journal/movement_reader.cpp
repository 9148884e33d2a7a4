#include "holdfast/persistence/journal/movement_reader.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include <boost/json/basic_parser_impl.hpp>

namespace holdfast {
namespace {

using boost::json::error_code;
using boost::json::string_view;

/// Takes the parser's events. The index and the checkpoints read every page, and building its JSON first
/// would be half of their work.
class movement_handler {
public:
  static constexpr std::size_t max_array_size = std::numeric_limits<std::size_t>::max();
  static constexpr std::size_t max_string_size = max_array_size;
  static constexpr std::size_t max_object_size = 0;
  static constexpr std::size_t max_key_size = 0;

  movement_handler(std::string_view text, std::span<journal_entry> entries,
                   boost::json::memory_resource& spare)
      : text_(text), entries_(entries), spare_(spare) {}

  bool on_array_begin(error_code& /*failure*/) {
    expect(depth_ < in_line && (depth_ != in_run || place_in_run_++ == lines_place));
    ++depth_;
    if (depth_ == in_run) place_in_run_ = 0;
    if (depth_ == in_line) begin_line();
    return true;
  }

  bool on_array_end(std::size_t size, error_code& /*failure*/) {
    expect((depth_ != in_line || size >= 2) && (depth_ != in_run || size > lines_place));
    --depth_;
    return true;
  }

  bool on_int64(std::int64_t number, string_view /*digits*/, error_code& /*failure*/) {
    if (depth_ == in_line) {
      expect(place_in_line_++ == 1);
      run_.back().quantity = number;
    } else if (const int place = next_in_run(); place == 0) {
      expect(number >= 0 && number <= std::ssize(entries_));
      run_ = entries_.subspan(number, 0);
    } else {
      expect(place == time_place);
      set_in_run(&journal_entry::happened_at, instant{millis{number}});
    }
    return true;
  }

  bool on_string_part(string_view part, std::size_t /*size*/, error_code& /*failure*/) {
    parts_.append(part.data(), part.size());
    return true;
  }

  bool on_string(string_view last_part, std::size_t /*size*/, error_code& /*failure*/) {
    const std::string_view text = keep(last_part);
    if (depth_ == in_line) {
      expect(place_in_line_ == 0 || place_in_line_ == 2);
      (place_in_line_++ == 0 ? run_.back().sku : run_.back().warehouse) = text;
      return true;
    }
    switch (next_in_run()) {
      case 1: why_ = stored_cause(text); break;
      case 2: source_ = stored_account(text); break;
      case 3: target_ = stored_account(text); break;
      case 5: set_in_run(&journal_entry::reservation, text); break;
      case 6: set_in_run(&journal_entry::channel, text); break;
      case 7: set_in_run(&journal_entry::key, text); break;
      case 8: set_in_run(&journal_entry::change, text); break;
      default: expect(false);
    }
    return true;
  }

  bool on_null(error_code& /*failure*/) { return expect(next_in_run() > lines_place); }

  static bool on_document_begin(error_code& /*failure*/) { return true; }
  static bool on_document_end(error_code& /*failure*/) { return true; }
  static bool on_number_part(string_view /*digits*/, error_code& /*failure*/) { return true; }

  // A page has none of these.
  static bool on_object_begin(const auto&... /*event*/) { return expect(false); }
  static bool on_object_end(const auto&... /*event*/) { return expect(false); }
  static bool on_key_part(string_view /*key*/, const auto&... /*rest*/) { return expect(false); }
  static bool on_key(string_view /*key*/, const auto&... /*rest*/) { return expect(false); }
  static bool on_uint64(std::uint64_t /*number*/, string_view /*digits*/, error_code& /*failure*/) {
    return expect(false);
  }
  static bool on_double(double /*number*/, string_view /*digits*/, error_code& /*failure*/) {
    return expect(false);
  }
  static bool on_bool(const auto&... /*event*/) { return expect(false); }
  static bool on_comment_part(string_view /*text*/, error_code& /*failure*/) { return expect(false); }
  static bool on_comment(string_view /*text*/, error_code& /*failure*/) { return expect(false); }

private:
  // How many arrays are open.
  static constexpr int in_run = 2;
  static constexpr int in_line = 4;

  static constexpr int lines_place = 4;
  static constexpr int time_place = 9;

  static bool expect(bool holds) {
    if (!holds) throw std::runtime_error{"its movements have the wrong shape"};
    return true;
  }

  int next_in_run() {
    expect(depth_ == in_run);
    return place_in_run_++;
  }

  void begin_line() {
    expect(std::to_address(run_.end()) != std::to_address(entries_.end()));
    run_ = {run_.data(), run_.size() + 1};
    journal_entry& entry = run_.back();
    entry.why = why_;
    entry.source = source_;
    entry.target = target_;
    entry.warehouse = default_warehouse;
    place_in_line_ = 0;
  }

  template <class Field>
  void set_in_run(Field journal_entry::*field, const auto& value) {
    for (journal_entry& entry : run_) entry.*field = value;
  }

  std::string_view keep(std::string_view last_part) {
    const std::less_equal<> is_not_after;
    if (parts_.empty() && is_not_after(text_.data(), last_part.data()) &&
        is_not_after(last_part.data(), std::to_address(text_.end()))) {
      return last_part;
    }
    const std::string whole = std::exchange(parts_, {}).append(last_part);
    auto* copy = static_cast<char*>(spare_.allocate(whole.size(), 1));
    return {copy, std::ranges::copy(whole, copy).out};
  }

  std::string_view text_;
  std::span<journal_entry> entries_;
  boost::json::memory_resource& spare_;

  int depth_ = 0;
  int place_in_run_ = 0;
  int place_in_line_ = 0;
  /// The entries of the run at hand, as far as it has been read.
  std::span<journal_entry> run_;
  cause why_ = cause::reserve;
  account source_ = account::outside;
  account target_ = account::outside;
  std::string parts_;
};

}  // namespace

void read_movements(std::string_view movements, std::span<journal_entry> entries,
                    boost::json::memory_resource& spare) {
  boost::json::basic_parser<movement_handler> parser{{}, movements, entries, spare};
  error_code failure;
  const std::size_t read = parser.write_some(false, movements.data(), movements.size(), failure);
  if (failure) throw std::runtime_error{failure.message()};
  if (read != movements.size()) throw std::runtime_error{"text follows its movements"};
}

}  // namespace holdfast
