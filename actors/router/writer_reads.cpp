#include "holdfast/actors/router/writer_reads.hpp"

#include <utility>

namespace holdfast {

void writer_reads::ask(const answer_sink& reply_to, std::vector<tagged_command> queries, steady_time now) {
  const address<writer_actor> writer = peers_.writer();
  size_ += queries.size();
  const auto shared = std::make_shared<const std::vector<tagged_command>>(std::move(queries));
  asked_.emplace(++last_serial_, asked{reply_to, shared, writer.node, now});
  if (!peers_.send(writer, read_batch{peers_.here(), last_serial_, shared})) on_peer_lost(writer.node);
}

void writer_reads::on_answered(reads_answered& reply) {
  const auto found = asked_.find(reply.serial);
  if (found == asked_.end()) return;
  if (!reply.confirmed) {
    return give_up_if(
        [queries = found->second.queries](const asked& each) { return each.queries == queries; });
  }
  const asked done = std::move(asked_.extract(found).mapped());
  size_ -= done.queries->size();
  if (!reply.answers.empty() && done.reply_to)
    caf::anon_send(done.reply_to, answer_batch{std::move(reply.answers)});
  for (const std::uint32_t place : reply.unanswered) {
    const tagged_command& query = done.queries->at(place);
    read_from_ledger_({{done.reply_to}, query.tag}, query, reply.confirmed);
  }
}

void writer_reads::give_up(steady_time cutoff) {
  give_up_if([&](const asked& each) { return each.since <= cutoff; });
}

void writer_reads::on_peer_lost(node_number peer) {
  give_up_if([&](const asked& each) { return each.writer == peer; });
}

void writer_reads::give_up_if(const std::function<bool(const asked&)>& is_hopeless) {
  std::erase_if(asked_, [&](const auto& entry) {
    const asked& each = entry.second;
    if (!is_hopeless(each)) return false;
    size_ -= each.queries->size();
    for (const tagged_command& query : *each.queries)
      read_from_ledger_({{each.reply_to}, query.tag}, query, std::nullopt);
    return true;
  });
}

}  // namespace holdfast
