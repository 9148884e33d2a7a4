#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/domain/problem.hpp"

struct redisReader;
struct redisReadTask;

namespace holdfast::resp {

using words = std::span<const std::string_view>;

/// Cuts a client's bytes into commands: RESP arrays of bulk strings, read by hiredis, or plain lines as
/// people type them. hiredis's own callbacks would allocate whatever a header claims, so these are used
/// instead.
class command_reader {
public:
  command_reader();
  command_reader(const command_reader&) = delete;
  command_reader& operator=(const command_reader&) = delete;
  ~command_reader() = default;

  void feed(std::string_view bytes);

  /// Drops all that has been fed.
  void reset();

  /// The next whole command, which lasts until the next call, or nothing if more bytes are needed.
  /// Throws `bad_request` if the bytes are malformed or too many; nothing more can be read after that.
  [[nodiscard]] std::optional<words> next();

  /// The bytes of commands that have not been returned yet.
  [[nodiscard]] std::size_t buffered() const;
  [[nodiscard]] bool is_between_commands() const;

private:
  struct closer {
    void operator()(redisReader* reader) const;
  };

  static void* on_string(const redisReadTask* task, char* text, std::size_t size);
  static void* on_array(const redisReadTask* task, int size);
  static void* on_other(const redisReadTask* task);

  [[nodiscard]] std::string_view unread() const;
  [[nodiscard]] bool read_array();
  [[nodiscard]] bool read_line();
  void check_size() const;
  void forget_words();
  void add_word(std::string_view word);

  std::unique_ptr<redisReader, closer> reader_;
  std::optional<problem> fault_;
  /// The words of the command that is being read, end to end.
  std::string text_;
  std::vector<std::size_t> word_ends_;
  std::vector<std::string_view> words_;
};

}  // namespace holdfast::resp
