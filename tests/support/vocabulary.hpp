#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/domain/commands/commands.hpp"
#include "holdfast/testing/opening_time.hpp"

namespace holdfast::testing {

struct manual_clock final : wall_clock {
  instant now() const override { return time; }
  instant time = opening_time;
};

/// An adjustment with an id that no other has.
adjust receive(sku_name sku, units delta, warehouse_name warehouse = default_warehouse);

/// An order for one line.
reserve buy(reservation_id id, sku_name sku, units quantity = 1);

/// Gives `policy` an id that no other has.
set_policy fresh(set_policy policy);

/// A quota that lends nothing.
quota kept(channel_name channel, units count);

/// A reservation's state, a problem's code, or "ok".
std::string outcome(const answer& reply);

stock_figures figures(const answer& reply);

/// "A@east:1 A@west:2", by what is held.
std::string held(const answer& reply);

std::string read_file(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, const std::string& bytes);

}  // namespace holdfast::testing
