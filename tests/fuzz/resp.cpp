// An input is what a client sends.

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/gateway/bad_request.hpp"
#include "holdfast/gateway/resp/commands.hpp"

namespace holdfast {
namespace {

std::string one_line(std::string reply) {
  ensure(reply.find_first_of("$*%") == 0 || reply.find_first_of("\r\n") == reply.size() - 2,
         "a client cannot forge a reply");
  return reply;
}

std::string reply_to(resp::words spoken) {
  static const keyring keys{{}};
  resp::session client;
  auto meaning = resp::interpret(spoken, keys, client);
  if (const auto* ready = std::get_if<resp::ready_reply>(&meaning)) return one_line(ready->bytes);
  const std::optional<problem> refused = normalise(std::get<resp::node_command>(meaning).request);
  return refused ? one_line(resp::render_error(*refused)) : "passed";
}

/// The replies before the first malformed command.
std::vector<std::string> replies_to(std::string_view input, std::size_t piece_size) {
  std::vector<std::string> replies;
  try {
    resp::command_reader reader;
    for (std::size_t at = 0; at < input.size(); at += piece_size) {
      reader.feed(input.substr(at, piece_size));
      while (const std::optional<resp::words> spoken = reader.next()) replies.push_back(reply_to(*spoken));
    }
  } catch (const bad_request& malformed) {
    one_line(resp::render_error(malformed.refused));
  }
  return replies;
}

void try_input(std::string_view input) {
  ensure(replies_to(input, input.size()) == replies_to(input, 1 + input.size() % 7),
         "the replies do not depend on how the bytes arrive");
}

}  // namespace
}  // namespace holdfast

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  holdfast::try_input({bytes, size});
  return 0;
}
