#pragma once

#include <vector>

#include "holdfast/persistence/journal/journal_page.hpp"
#include "holdfast/persistence/ledger.hpp"

namespace holdfast {

/// The pages that a commit appends. A change is never split, so a large one gets a large page to itself.
[[nodiscard]] std::vector<stored_page> paginate(const ledger_commit& commit);

}  // namespace holdfast
