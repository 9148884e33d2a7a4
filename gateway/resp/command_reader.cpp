#include "holdfast/gateway/resp/command_reader.hpp"

#include <new>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
// sds.h declares no linkage of its own.
extern "C" {
#include <hiredis/hiredis.h>
}

#include "holdfast/base/numbers.hpp"
#include "holdfast/domain/limits.hpp"
#include "holdfast/gateway/bad_request.hpp"

namespace holdfast::resp {
namespace {

/// Twice the longest valid command, so that one with a few lines too many is refused without losing the
/// connection.
constexpr std::size_t words_max = 4 * lines_per_request_max;

constexpr std::size_t line_bytes_max = std::size_t{64} << 10;
constexpr std::size_t kept_capacity_max = std::size_t{4} << 10;

command_reader& owner_of(const redisReadTask* task) {
  return *static_cast<command_reader*>(task->privdata);
}

}  // namespace

void command_reader::closer::operator()(redisReader* reader) const {
  redisReaderFree(reader);
}

command_reader::command_reader() {
  reset();
}

void command_reader::reset() {
  forget_words();
  static redisReplyObjectFunctions callbacks{
      on_string, on_array, [](const redisReadTask* task, long long /*value*/) { return on_other(task); },
      on_other, nullptr};
  reader_.reset(redisReaderCreateWithFunctions(&callbacks));
  if (!reader_) throw std::bad_alloc{};
  reader_->privdata = this;
}

void command_reader::feed(std::string_view bytes) {
  // hiredis only lets go of a large buffer that is empty, which after a short last command it is not.
  if (unread().empty()) {
    sdsclear(reader_->buf);
    reader_->pos = reader_->len = 0;
  }
  if (redisReaderFeed(reader_.get(), bytes.data(), bytes.size()) != REDIS_OK) throw std::bad_alloc{};
}

std::string_view command_reader::unread() const {
  return std::string_view{reader_->buf, reader_->len}.substr(reader_->pos);
}

std::size_t command_reader::buffered() const {
  return unread().size() + (reader_->ridx > 0 ? text_.size() : 0);
}

bool command_reader::is_between_commands() const {
  return reader_->ridx < 0 && unread().empty();
}

std::optional<words> command_reader::next() {
  do {
    const bool is_at_start = reader_->ridx < 0;
    if (is_at_start) {
      forget_words();
      if (unread().empty()) return std::nullopt;
    }
    if (!(is_at_start && unread().front() != '*' ? read_line() : read_array())) return std::nullopt;
  } while (word_ends_.empty());

  std::size_t start = 0;
  for (const std::size_t end : word_ends_) {
    words_.push_back(std::string_view{text_}.substr(start, end - start));
    start = end;
  }
  return words_;
}

bool command_reader::read_array() {
  void* whole = nullptr;
  if (redisReaderGetReply(reader_.get(), &whole) != REDIS_OK) {
    if (fault_) throw bad_request{*fault_};
    reject("malformed RESP: {}", static_cast<const char*>(reader_->errstr));
  }
  check_size();
  return whole != nullptr;
}

void command_reader::check_size() const {
  // In the middle of a command, what is unread starts with the length of the word that is on its way.
  const std::string_view rest = reader_->ridx >= 0 ? unread() : "";
  const std::size_t coming = parse_number<std::size_t>(rest.substr(0, rest.find('\r'))).value_or(rest.size());
  if (coming > request_bytes_max || text_.size() + coming > request_bytes_max) {
    throw bad_request{refusal(problem_code::too_large, "a command has at most {} bytes", request_bytes_max)};
  }
}

bool command_reader::read_line() {
  const std::size_t end = unread().find('\n');
  if (std::min(end, unread().size()) > line_bytes_max) {
    throw bad_request{
        refusal(problem_code::too_large, "a command that is a line has at most {} bytes", line_bytes_max)};
  }
  if (end == std::string_view::npos) return false;
  const std::string line{unread().substr(0, end)};
  reader_->pos += end + 1;
  if (reader_->pos > line_bytes_max) {
    sdsrange(reader_->buf, static_cast<int>(reader_->pos), -1);
    reader_->len -= std::exchange(reader_->pos, 0);
  }

  // A web page can make a browser post lines of its choice to any port.
  if (boost::istarts_with(line, "Host:") || line.ends_with(" HTTP/1.1\r") || line.ends_with(" HTTP/1.0\r")) {
    reject("this port speaks the Redis protocol, not HTTP");
  }
  int count = 0;
  sds* parts = line.find('\0') == std::string::npos ? sdssplitargs(line.c_str(), &count) : nullptr;
  if (parts == nullptr) reject("malformed command: {}", excerpt(line));
  for (char* part : std::span{parts, static_cast<std::size_t>(count)}) add_word({part, sdslen(part)});
  sdsfreesplitres(parts, count);
  return true;
}

void command_reader::forget_words() {
  const bool was_large = text_.capacity() + word_ends_.capacity() > kept_capacity_max;
  text_.clear();
  word_ends_.clear();
  words_.clear();
  if (!was_large) return;
  text_.shrink_to_fit();
  word_ends_.shrink_to_fit();
  words_.shrink_to_fit();
}

void command_reader::add_word(std::string_view word) {
  text_.append(word);
  word_ends_.push_back(text_.size());
}

// A callback that returns null stops hiredis.

void* command_reader::on_string(const redisReadTask* task, char* text, std::size_t size) {
  if (task->type != REDIS_REPLY_STRING) return on_other(task);
  command_reader& self = owner_of(task);
  // hiredis has the two bytes after the word, but does not look at them.
  if (std::string_view{text, size + 2}.substr(size) != "\r\n") {
    self.fault_ =
        refusal(problem_code::invalid, "malformed RESP: a bulk string is longer than its length says");
    return nullptr;
  }
  self.add_word({text, size});
  return &self;
}

void* command_reader::on_array(const redisReadTask* task, int size) {
  if (task->parent != nullptr) return on_other(task);
  command_reader& self = owner_of(task);
  if (size >= 0 && std::cmp_less_equal(size, words_max)) return &self;
  self.fault_ = refusal(problem_code::too_large, "a command has at most {} lines", lines_per_request_max);
  return nullptr;
}

void* command_reader::on_other(const redisReadTask* task) {
  owner_of(task).fault_ =
      refusal(problem_code::invalid, "malformed RESP: a command is an array of bulk strings");
  return nullptr;
}

}  // namespace holdfast::resp
