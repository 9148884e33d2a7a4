#include "holdfast/gateway/resp/commands.hpp"

#include <algorithm>

#include "holdfast/domain/numbers.hpp"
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

reserve read_reserve(arguments& given) {
  reserve request{.id = given.word("the id")};
  std::optional<warehouse_name> warehouse;
  while (!given.accept("LINES")) {
    if (given.accept("CART")) {
      request.state = hold_state::cart;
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
  return request;
}

node_command read_adjust(arguments& given) {
  adjust request{given.word("the id"), given.word("the SKU"), given.number("delta")};
  if (given.accept("WAREHOUSE")) request.warehouse = given.word("WAREHOUSE");
  const command_kind kind = request.delta < 0 ? command_kind::write_off : command_kind::receipt;
  return {std::move(request), kind};
}

read_stock read_sellable(arguments& given) {
  read_stock request{given.word("the SKU")};
  given.accept("CHANNEL", request.channel);
  return request;
}

std::optional<node_command> read_node_command(arguments& given) {
  if (given.accept("HF.RESERVE")) return node_command{read_reserve(given)};
  if (given.accept("HF.ORDER")) return node_command{order{given.word("the id")}};
  if (given.accept("HF.PAY")) return node_command{pay{given.word("the id")}};
  if (given.accept("HF.SHIP")) return node_command{ship{given.word("the id")}};
  if (given.accept("HF.CANCEL")) return node_command{cancel{given.word("the id"), given.accept("REFUND")}};
  if (given.accept("HF.ADJUST")) return read_adjust(given);
  if (given.accept("HF.SELLABLE")) return node_command{read_sellable(given), command_kind::stock_read};
  return std::nullopt;
}

ready_reply bulk(std::string_view text) {
  return {fmt::format("${}\r\n{}\r\n", text.size(), text)};
}

/// What clients send on connecting. Like Redis 5, this knows no HELLO, from which they fall back to RESP2.
ready_reply answer_courtesy(arguments& given) {
  ready_reply ok{"+OK\r\n"};
  if (given.accept("PING")) return given.is_empty() ? ready_reply{"+PONG\r\n"} : bulk(given.word(""));
  if (given.accept("ECHO")) return bulk(given.word("the message"));
  if (given.accept("QUIT")) return {ok.bytes, true};
  if (given.accept("AUTH")) return ok;
  if (given.accept("SELECT"))
    return given.accept("0") ? ok : ready_reply{"-ERR there is only database 0\r\n"};
  if (given.accept("COMMAND")) return {"*0\r\n"};
  if (given.accept("INFO")) {
    return bulk("# Server\r\nholdfast_version:" HOLDFAST_VERSION
                "\r\nredis_mode:standalone\r\nrole:master\r\nloading:0\r\n");
  }
  if (given.accept("CLIENT")) {
    return given.accept("SETNAME") || given.accept("SETINFO") ? ok
                                                              : ready_reply{"-ERR unknown subcommand\r\n"};
  }
  return {fmt::format("-ERR unknown command {}\r\n", excerpt(given.word("")))};
}

}  // namespace

interpretation interpret(words spoken) {
  try {
    arguments given{spoken};
    std::optional<node_command> for_node = read_node_command(given);
    if (!for_node) return answer_courtesy(given);
    given.end();
    return std::move(*for_node);
  } catch (const bad_request& wrong) {
    return ready_reply{render_error(wrong.refused)};
  }
}

std::string render(const answer& reply, command_kind kind) {
  const auto simple = [](std::string_view text) { return std::string{"+"}.append(text).append("\r\n"); };
  if (const auto* refused = std::get_if<problem>(&reply)) {
    // Losing a flash sale is no exception.
    const bool is_outcome = kind == command_kind::reservation && status_of(refused->code) == conflict_status;
    return is_outcome ? simple(to_text(refused->code)) : render_error(*refused);
  }
  if (kind == command_kind::reservation) return simple(to_text(std::get<receipt>(reply).hold.state));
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
