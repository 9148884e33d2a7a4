#include "holdfast/gateway/resp/commands.hpp"

#include <algorithm>
#include <array>

#include "holdfast/base/numbers.hpp"
#include "holdfast/gateway/bad_request.hpp"

namespace holdfast::resp {
namespace {

using interpretation = std::variant<ready_reply, node_command>;

constexpr int conflict_status = 409;

char to_upper(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

/// The words of one command, read from left to right. Keywords may be in any case.
class arguments {
public:
  explicit arguments(words spoken) : rest_(spoken) {}

  [[nodiscard]] bool is_empty() const { return rest_.empty(); }
  [[nodiscard]] std::size_t size() const { return rest_.size(); }

  std::string_view word(std::string_view meaning) {
    if (rest_.empty()) reject("{} is missing", meaning);
    return std::exchange(rest_, rest_.subspan(1)).front();
  }

  std::int64_t number(std::string_view meaning) {
    const std::string_view text = word(meaning);
    const auto value = parse_whole_number(text);
    if (!value) reject("{} must be a whole number within its limits, not {}", meaning, excerpt(text));
    return *value;
  }

  /// Takes the next word if it is `keyword`.
  bool accept(std::string_view keyword) {
    if (rest_.empty() || !std::ranges::equal(rest_.front(), keyword, {}, to_upper)) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  /// Takes `keyword` and its value, unless `value` is set already.
  template <class Tag>
  bool accept(std::string_view keyword, std::optional<name<Tag>>& value) {
    if (value || !accept(keyword)) return false;
    value = word(keyword);
    return true;
  }

  void end() const {
    if (!rest_.empty()) reject("did not expect {}", excerpt(rest_.front()));
  }

private:
  words rest_;
};

node_command read_reserve(arguments& given) {
  reserve request{.id = given.word("the id")};
  std::optional<warehouse_name> warehouse;
  while (!given.accept("LINES")) {
    if (given.accept("CART")) {
      request.state = hold_state::cart;
    } else if (given.accept("PREORDER")) {
      request.preorder = true;
    } else if (!request.wait && given.accept("WAIT")) {
      request.wait = millis{given.number("WAIT")};
    } else if (!request.ttl && given.accept("TTL")) {
      request.ttl = millis{given.number("TTL")};
    } else if (!given.accept("CHANNEL", request.channel) && !given.accept("CUSTOMER", request.customer) &&
               !given.accept("WAREHOUSE", warehouse)) {
      reject("expected LINES, not {}", excerpt(given.word("LINES")));
    }
  }
  request.lines.reserve(given.size() / 2);
  while (!given.is_empty())
    request.lines.push_back({given.word("a SKU"), given.number("a quantity"), warehouse});
  return {std::move(request)};
}

node_command read_adjust(arguments& given) {
  adjust request{given.word("the id"), given.word("the SKU"), given.number("delta")};
  if (given.accept("WAREHOUSE")) request.warehouse = given.word("WAREHOUSE");
  const command_kind kind = request.delta < 0 ? command_kind::write_off : command_kind::receipt;
  return {std::move(request), kind};
}

node_command read_sellable(arguments& given) {
  read_stock request{given.word("the SKU")};
  given.accept("CHANNEL", request.channel);
  return {std::move(request), command_kind::stock_read};
}

template <class Step>
node_command read_step(arguments& given) {
  return {Step{given.word("the id")}};
}

node_command read_cancel(arguments& given) {
  return {cancel{given.word("the id"), given.accept("REFUND")}};
}

struct command_entry {
  std::string_view name;
  access_right needed;
  node_command (*read)(arguments&);
};

constexpr std::array<command_entry, 7> node_commands{{
    {"HF.RESERVE", reserve::description.needs, read_reserve},
    {"HF.ORDER", order::description.needs, read_step<order>},
    {"HF.PAY", pay::description.needs, read_step<pay>},
    {"HF.SHIP", ship::description.needs, read_step<ship>},
    {"HF.CANCEL", cancel::description.needs, read_cancel},
    {"HF.ADJUST", adjust::description.needs, read_adjust},
    {"HF.SELLABLE", read_stock::description.needs, read_sellable},
}};

ready_reply refuse(const problem& cause) {
  return {.bytes = render_error(cause), .refused = cause.code};
}

ready_reply okay() {
  return {"+OK\r\n"};
}

ready_reply bulk(std::string_view text) {
  return {fmt::format("${}\r\n{}\r\n", text.size(), text)};
}

/// A wrong key leaves the connection as it was.
void log_in(std::string_view key, const keyring& keys, std::string& key_hash) {
  std::string hash = hash_of_key(key);
  if (std::optional<problem> refused = check_right(keys.find(hash), access_right::read))
    throw bad_request{std::move(*refused)};
  key_hash = std::move(hash);
}

/// A user's name, which some clients insist on, is ignored.
ready_reply answer_auth(arguments& given, const keyring& keys, std::string& key_hash) {
  if (given.size() > 2) reject("AUTH takes a key, or a user and a key");
  if (given.size() == 2) given.word("the user");
  log_in(given.word("the key"), keys, key_hash);
  return okay();
}

/// Some clients insist on RESP3. It differs from RESP2 in no reply of this listener but this one.
ready_reply answer_hello(arguments& given, const keyring& keys, std::string& key_hash) {
  const std::string_view protocol = given.is_empty() ? "2" : given.word("the protocol");
  if (protocol != "2" && protocol != "3") return {"-NOPROTO the protocol must be 2 or 3\r\n"};
  while (!given.is_empty()) {
    if (given.accept("SETNAME")) {
      given.word("the name");
    } else if (given.accept("AUTH")) {
      given.word("the user");
      log_in(given.word("the key"), keys, key_hash);
    } else {
      reject("HELLO takes a protocol, AUTH and SETNAME");
    }
  }
  if (const std::optional<problem> refused = check_right(keys.find(key_hash), access_right::read))
    return refuse(*refused);
  std::string fields = protocol == "3" ? "%7\r\n" : "*14\r\n";
  for (const char* text :
       {"server", "holdfast", "version", HOLDFAST_VERSION, "mode", "standalone", "role", "master"})
    fields += bulk(text).bytes;
  return {fmt::format("{}$5\r\nproto\r\n:{}\r\n$2\r\nid\r\n:1\r\n$7\r\nmodules\r\n*0\r\n", fields, protocol)};
}

ready_reply choose_bulk_replies(arguments& given, session& client) {
  const bool is_on = given.accept("ON");
  if (!is_on && !given.accept("OFF")) reject("CLIENT BULK-REPLIES takes ON or OFF");
  given.end();
  client.wants_bulk_replies = is_on;
  return okay();
}

/// What clients send on connecting.
std::optional<ready_reply> answer_courtesy(arguments& given, session& client) {
  if (given.accept("PING")) return given.is_empty() ? ready_reply{"+PONG\r\n"} : bulk(given.word(""));
  if (given.accept("ECHO")) return bulk(given.word("the message"));
  if (given.accept("SELECT"))
    return given.accept("0") ? okay() : ready_reply{"-ERR there is only database 0\r\n"};
  if (given.accept("COMMAND")) return ready_reply{"*0\r\n"};
  if (given.accept("INFO")) {
    return bulk("# Server\r\nholdfast_version:" HOLDFAST_VERSION
                "\r\nredis_mode:standalone\r\nrole:master\r\nloading:0\r\n");
  }
  if (!given.accept("CLIENT")) return std::nullopt;
  if (given.accept("BULK-REPLIES")) return choose_bulk_replies(given, client);
  return given.accept("SETNAME") || given.accept("SETINFO") ? okay()
                                                            : ready_reply{"-ERR unknown subcommand\r\n"};
}

}  // namespace

interpretation interpret(words spoken, const keyring& keys, session& client) {
  try {
    arguments given{spoken};
    const key_holder* holder = keys.find(client.key_hash);
    for (const command_entry& entry : node_commands) {
      if (!given.accept(entry.name)) continue;
      if (const std::optional<problem> refused = check_right(holder, entry.needed)) return refuse(*refused);
      node_command for_node = entry.read(given);
      given.end();
      for_node.by = holder->who;
      for_node.wants_bulk_reply = client.wants_bulk_replies;
      return for_node;
    }
    if (given.accept("AUTH")) return answer_auth(given, keys, client.key_hash);
    if (given.accept("HELLO")) return answer_hello(given, keys, client.key_hash);
    if (given.accept("QUIT")) return ready_reply{okay().bytes, true};
    session changed = client;
    std::optional<ready_reply> courtesy = answer_courtesy(given, changed);
    if (!courtesy) return ready_reply{fmt::format("-ERR unknown command {}\r\n", excerpt(given.word("")))};
    if (const std::optional<problem> refused = check_right(holder, access_right::read))
      return refuse(*refused);
    client = std::move(changed);
    return std::move(*courtesy);
  } catch (const bad_request& wrong) {
    return refuse(wrong.refused);
  }
}

std::string render(const answer& reply, command_kind kind, bool wants_bulk) {
  const auto word = [&](std::string_view text) {
    return wants_bulk ? bulk(text).bytes : std::string{"+"}.append(text).append("\r\n");
  };
  if (const auto* refused = std::get_if<problem>(&reply)) {
    // Losing a flash sale is no exception.
    const bool is_outcome = kind == command_kind::reservation && status_of(refused->code) == conflict_status;
    return is_outcome ? word(to_text(refused->code)) : render_error(*refused);
  }
  if (kind == command_kind::reservation) return word(to_text(std::get<receipt>(reply).hold.state));
  const stock_figures& total = std::get<stock_report>(reply).total;
  return fmt::format(":{}\r\n", kind == command_kind::stock_read ? total.sellable : total.available);
}

std::string render_error(const problem& refused) {
  std::string line = fmt::format("-{} {}", to_text(refused.code), refused.detail);
  std::ranges::transform(line.begin(), std::ranges::find(line, ' '), line.begin(), to_upper);
  std::ranges::replace_if(
      line, [](char byte) { return byte == '\r' || byte == '\n'; }, ' ');
  return line + "\r\n";
}

}  // namespace holdfast::resp
