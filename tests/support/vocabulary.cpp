#include "support/vocabulary.hpp"

#include <fstream>
#include <sstream>

namespace holdfast::testing {
namespace {

change_id fresh_id() {
  static int count = 0;
  return fmt::format("change-{}", ++count);
}

}  // namespace

adjust receive(sku_name sku, units delta, warehouse_name warehouse) {
  return {fresh_id(), std::move(sku), delta, std::move(warehouse)};
}

reserve buy(reservation_id id, sku_name sku, units quantity) {
  return {std::move(id), {{std::move(sku), quantity}}};
}

set_policy fresh(set_policy policy) {
  policy.id = fresh_id();
  return policy;
}

quota kept(channel_name channel, units count) {
  return {std::move(channel), count, count};
}

std::string outcome(const answer& reply) {
  if (const auto* refused = std::get_if<problem>(&reply)) return std::string{to_text(refused->code)};
  if (const auto* made = std::get_if<receipt>(&reply)) return std::string{to_text(made->hold.state)};
  return "ok";
}

stock_figures figures(const answer& reply) {
  return std::get<stock_report>(reply).total;
}

std::string held(const answer& reply) {
  std::vector<std::string> lines;
  for (const reservation_line& line : std::get<receipt>(reply).hold.lines) {
    lines.push_back(fmt::format("{}@{}:{}", line.sku, line.warehouse, line.held));
  }
  return fmt::format("{}", fmt::join(lines, " "));
}

std::string read_file(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream{file, std::ios::binary}.rdbuf();
  return bytes.str();
}

void write_file(const std::filesystem::path& file, const std::string& bytes) {
  std::ofstream{file, std::ios::binary} << bytes;
}

}  // namespace holdfast::testing
