#include "holdfast/messages/links.hpp"

#include "holdfast/domain/journal/digest.hpp"

namespace holdfast {

address<quota_manager_actor> links::manager_of(const sku_name& sku) const {
  return quota_manager_on(owner_of(partition_of(digest_of(sku))));
}

}  // namespace holdfast
