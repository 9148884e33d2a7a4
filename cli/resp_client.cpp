#include "holdfast/cli/resp_client.hpp"

#include <new>
#include <stdexcept>

#include <hiredis/hiredis.h>

namespace holdfast::cli {
namespace {

constexpr timeval timeout{.tv_sec = 30};

}  // namespace

void resp_client::closer::operator()(redisContext* context) const {
  redisFree(context);
}

resp_client::resp_client(const endpoint& where)
    : context_(redisConnectWithTimeout(where.host.c_str(), where.port, timeout)) {
  if (!context_) throw std::bad_alloc{};
  // The time-out above covers only the connecting.
  check(context_->err != 0 ? REDIS_ERR : redisSetTimeout(context_.get(), timeout));
}

void resp_client::check(int status) const {
  if (status == REDIS_OK) return;
  throw std::runtime_error{std::string{"the Redis-protocol connection failed: "} +
                           static_cast<const char*>(context_->errstr)};
}

void resp_client::send(const std::vector<std::string>& words) {
  std::vector<const char*> starts;
  std::vector<std::size_t> sizes;
  for (const std::string& word : words) {
    starts.push_back(word.data());
    sizes.push_back(word.size());
  }
  check(redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), starts.data(), sizes.data()));
}

void resp_client::flush() {
  for (int is_done = 0; is_done == 0;) check(redisBufferWrite(context_.get(), &is_done));
}

std::string resp_client::receive() {
  void* received = nullptr;
  check(redisGetReply(context_.get(), &received));
  const std::unique_ptr<redisReply, decltype(&freeReplyObject)> reply{static_cast<redisReply*>(received),
                                                                      freeReplyObject};
  if (reply->type == REDIS_REPLY_INTEGER) return std::to_string(reply->integer);
  if (reply->str == nullptr) return {};
  return (reply->type == REDIS_REPLY_ERROR ? "-" : "") + std::string{reply->str, reply->len};
}

}  // namespace holdfast::cli
