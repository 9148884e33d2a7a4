#pragma once

#include <boost/mp11/list.hpp>

#include "holdfast/messages/peers.hpp"

namespace holdfast {

/// The messages that cross nodes. Each travels under its place in this list, so only append.
using wire_messages =
    boost::mp11::mp_list<forwarded, relayed, take_units, units_taken, bucket_list, stock_news, demand_report,
                         deal, restock, gather, gathered, call_for_units, bucket_lost, open_bucket,
                         bucket_opened, close_bucket, take_snapshot, recall_grants, grants_recalled,
                         grants_lost, snapshot_page, ping, ask_activity, activity_told, take_bundle,
                         taken_bundle, claim_partitions, partitions_claimed, entry_batch, verdicts,
                         report_sweep, read_batch, reads_answered, load_skus, skus_loaded, read_unsold,
                         unsold_read, check_writer, writer_checked, reload_writer, call_up, close_journal>;

}  // namespace holdfast
