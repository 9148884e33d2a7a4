#include "holdfast/gateway/http/page_renderer.hpp"

#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>

#include "holdfast/gateway/http/render.hpp"

namespace holdfast::http {
namespace {

/// About a fifth of a millisecond of work.
constexpr std::size_t small_items_max = 32;

/// These answer changes too, of which `busy` would say that they were not made.
bool may_follow_change(const answer& reply) {
  return std::holds_alternative<count_results>(reply) || std::holds_alternative<stock_report>(reply);
}

}  // namespace

bool is_large(const answer& reply) {
  // Its items are a fraction of the size of any others.
  if (const auto* list = std::get_if<availability_list>(&reply))
    return list->items.size() > 8 * small_items_max;
  const auto count_items = [](const auto& each) -> std::size_t {
    if constexpr (requires { each.items; }) return each.items.size();
    if constexpr (requires { each.movements; }) return each.movements.items.size();
    if constexpr (requires { each.warehouses; }) return each.warehouses.size();
    return 0;
  };
  return std::visit(count_items, reply) > small_items_max;
}

void page_renderer::render(answer&& page, std::function<void(const response&)> then) {
  if (waiting_ >= waiting_max && !may_follow_change(page))
    return then(render_problem(refusal(problem_code::busy, "{} large pages are waiting already", waiting_)));
  ++waiting_;
  boost::asio::post(thread_, [this, page = std::move(page), then = std::move(then),
                              running = boost::asio::make_work_guard(loop_)]() mutable {
    boost::asio::post(loop_, [this, made = http::render(page, view::plain), then = std::move(then)] {
      --waiting_;
      then(made);
    });
  });
}

}  // namespace holdfast::http
