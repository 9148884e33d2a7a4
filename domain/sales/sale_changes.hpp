#pragma once

#include "holdfast/domain/journal/working_set.hpp"

namespace holdfast {

// Each leaves the sale, or a refusal, as the entry's reply.

void post_sale_change(working_set& open, batch_entry& each, const put_sale& call);
void post_sale_change(working_set& open, batch_entry& each, const delete_sale& call);

}  // namespace holdfast
