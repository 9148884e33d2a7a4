#include "holdfast/persistence/membership.hpp"

#include <catch2/catch.hpp>

#include "holdfast/persistence/ledger_clock.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {
namespace {

/// Nodes are numbered from 1, and start out hearing each other.
struct planned_cluster {
  void add() {
    member joining{
        .number = static_cast<node_number>(view.members.size() + 1), .beat_at = view.now, .is_able = true};
    for (member& each : view.members) {
      each.hears.push_back(joining.number);
      joining.hears.push_back(each.number);
    }
    view.members.push_back(joining);
  }

  /// Returns how many partitions moved.
  std::int64_t plan() {
    const partition_owners before = std::exchange(view.owners, plan_partitions(view, 3s));
    for (member& each : view.members) each.has_served |= view.partitions_of(each.number) > 0;
    CHECK(plan_partitions(view, 3s) == view.owners);
    return std::ranges::count_if(
        before, [next = view.owners.begin()](node_number owner) mutable { return owner != *next++; });
  }

  [[nodiscard]] std::vector<std::int64_t> shares() const {
    std::vector<std::int64_t> counts;
    counts.reserve(view.members.size());
    for (const member& each : view.members) counts.push_back(view.partitions_of(each.number));
    return counts;
  }

  cluster_view view{opening_time};
};

TEST_CASE_METHOD(planned_cluster, "a node that joins gets an even share, and nothing else moves") {
  for (int count = 1; count <= 12; ++count) {
    add();
    const std::int64_t moved = plan();
    CHECK(moved == shares().back());
    CHECK(std::ranges::max(shares()) - std::ranges::min(shares()) <= 1);
  }
}

TEST_CASE_METHOD(planned_cluster, "a node that cannot serve loses its partitions, and only those move") {
  for (int count = 0; count < 3; ++count) add();
  plan();
  member& first = view.members[0];
  SECTION("it has stopped beating") {
    first.beat_at -= 3s;
  }
  SECTION("it is building its index") {
    first.is_able = false;
  }
  SECTION("nobody hears it, though it requests to hear them") {
    std::erase(view.members[1].hears, first.number);
    std::erase(view.members[2].hears, first.number);
  }
  SECTION("it hears nobody") {
    first.hears.clear();
  }
  CHECK(plan() == 86);
  CHECK(shares() == std::vector<std::int64_t>{0, 128, 128});
}

TEST_CASE_METHOD(planned_cluster,
                 "a node that is cut off yields, whichever end of whichever link notices first") {
  for (int count = 0; count < 3; ++count) add();
  plan();
  const cluster_view before = view;
  // Who stops hearing whom.
  std::vector<std::pair<int, int>> silences{{0, 1}, {0, 2}, {1, 0}, {2, 0}};
  do {
    view = before;
    for (const auto& [listener, speaker] : silences) {
      std::erase(view.members[listener].hears, view.members[speaker].number);
      plan();
    }
    CHECK(shares() == std::vector<std::int64_t>{0, 128, 128});
  } while (std::ranges::next_permutation(silences).found);
}

TEST_CASE_METHOD(planned_cluster, "newcomers that cannot link to the owner take nothing from it") {
  add();
  plan();
  add();
  add();
  view.members[0].hears.clear();
  CHECK(plan() == 0);
}

TEST_CASE_METHOD(planned_cluster, "a node that takes no links yields to one that does") {
  add();
  plan();
  view.members.push_back({node_number{2}, "b", "127.0.0.1:7481", view.now, true});
  CHECK(plan() == partition_count);
}

TEST_CASE_METHOD(planned_cluster, "with no live node the plan stays") {
  add();
  plan();
  view.now += 1h;
  CHECK(plan() == 0);
}

TEST_CASE("a node's clock follows the ledger's, and a slow reply does not set it back") {
  const auto own = std::make_shared<manual_clock>();
  ledger_clock clock{own};
  const instant truth = opening_time + GENERATE(-1h, 1h);
  clock.set_by([&] { return truth; });
  CHECK(clock.now() == truth);

  clock.set_by([&] {
    own->time += 2s;
    return truth;
  });
  CHECK(clock.now() == truth + 2s);
  clock.set_by([] { return std::nullopt; });
  CHECK(clock.now() == truth + 2s);
}

}  // namespace
}  // namespace holdfast::testing
