#include "holdfast/publisher/redis/link.hpp"

#include <csignal>

#include <hiredis/hiredis.h>

namespace holdfast::redis {
namespace {

constexpr timeval connect_wait{.tv_sec = 1};
constexpr timeval reply_wait{.tv_sec = 2};

reply copy_of(const redisReply& raw) {
  reply copy{.is_error = raw.type == REDIS_REPLY_ERROR, .number = raw.integer};
  if (raw.str != nullptr) copy.text.emplace(raw.str, raw.len);
  for (std::size_t at = 0; at < raw.elements; ++at) copy.elements.push_back(copy_of(*raw.element[at]));
  return copy;
}

/// hiredis writes to its socket with a plain write(), and a program that embeds a node may not ignore
/// SIGPIPE.
void block_broken_pipes_on_this_thread() {
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
}

}  // namespace

link::link(endpoint where, const redis_address& login)
    : where_(std::move(where)),
      context_(redisConnectWithTimeout(where_.host.c_str(), where_.port, connect_wait), redisFree) {
  if (!context_) throw std::bad_alloc{};
  block_broken_pipes_on_this_thread();
  check(context_->err != 0 ? REDIS_ERR : redisSetTimeout(context_.get(), reply_wait));
  if (!login.password.empty()) {
    words credentials{"AUTH", login.password};
    if (!login.user.empty()) credentials.insert(credentials.begin() + 1, login.user);
    // The server's own words might quote the password.
    if (call(credentials).is_error) fail("it refused the user or the password");
  }
  if (login.database == 0) return;
  if (const reply chosen = call({"SELECT", std::to_string(login.database)}); chosen.is_error)
    fail(*chosen.text);
}

void link::fail(std::string_view cause) const {
  throw storage_error{fmt::format("Redis at {}: {}", to_text(where_), cause)};
}

void link::check(int status) const {
  if (status == REDIS_OK) return;
  const bool is_late = context_->err == REDIS_ERR_IO && errno == EAGAIN;
  fail(is_late ? "it did not answer in time" : static_cast<const char*>(context_->errstr));
}

void link::send(const words& command) {
  std::vector<const char*> starts;
  std::vector<std::size_t> sizes;
  for (const std::string& word : command) {
    starts.push_back(word.data());
    sizes.push_back(word.size());
  }
  check(
      redisAppendCommandArgv(context_.get(), static_cast<int>(command.size()), starts.data(), sizes.data()));
}

void link::flush() {
  for (int is_done = 0; is_done == 0;) check(redisBufferWrite(context_.get(), &is_done));
}

reply link::receive() {
  void* received = nullptr;
  check(redisGetReply(context_.get(), &received));
  const std::unique_ptr<void, void (*)(void*)> owned{received, freeReplyObject};
  return copy_of(*static_cast<redisReply*>(received));
}

}  // namespace holdfast::redis
