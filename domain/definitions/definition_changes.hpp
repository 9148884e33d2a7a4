#pragma once

#include "holdfast/domain/journal/working_set.hpp"

namespace holdfast {

/// Leaves the definition, or a refusal, as the entry's reply.
void post_definition(working_set& open, batch_entry& each, const change::define& call);

}  // namespace holdfast
