#include "holdfast/cli/archive/archive_folder.hpp"

#include <algorithm>
#include <regex>

#include "holdfast/formats/cursors.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast::archive {

archive_file archive_file::in(const std::filesystem::path& folder, position first, position last) {
  return {first, last, folder / fmt::format("journal-{:012}-{:012}.jsonl.gz", first, last)};
}

std::vector<archive_file> files_in(const std::filesystem::path& folder) {
  if (!is_directory(folder)) throw storage_error{fmt::format("there is no folder {}", folder.string())};
  // Somebody may have unpacked one to look at it.
  const std::regex pattern{R"(journal-(\d{1,18})-(\d{1,18})\.jsonl(\.gz)?)"};
  std::vector<archive_file> files;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator{folder}) {
    const std::string name = path.filename();
    if (std::smatch parts; std::regex_match(name, parts, pattern))
      files.push_back({std::stoll(parts[1]), std::stoll(parts[2]), path});
  }
  std::ranges::sort(files, {}, &archive_file::first);
  return files;
}

void read_archive_folder(const std::filesystem::path& folder, position until, const page_visitor& visit) {
  position reached = 0;
  const auto require_up_to = [&](position wanted) {
    if (reached >= wanted) return;
    throw storage_error{
        fmt::format("no file in {} has the entries {} to {}", folder.string(), reached + 1, wanted)};
  };
  for (const archive_file& file : files_in(folder)) {
    if (reached >= until || file.last <= reached) continue;
    require_up_to(std::min(file.first - 1, until));
    for_each_slice(file.path, [&](const journal_slice& slice) {
      if (slice.last > until) return;
      for_each_page(slice, reached, [&](const journal_page& page) {
        require_up_to(page.first() - 1);
        visit(page);
        reached = page.last();
      });
    });
  }
  require_up_to(until);
}

bool has_entry(sheets::patient_client& node, const bookmark& mark) {
  const cli::http_client::reply found = node.insist("GET", "/v1/movements?limit=1&after=" + to_text(mark));
  return sheets::text_field(found.body, "code") != "cursor_lost";
}

}  // namespace holdfast::archive
