#include "doctor/diagnosis.h"

#include <algorithm>

#include "support/lists.h"
#include "support/text.h"

namespace paths_align::doctor_detail {
namespace {

using match::Path;

constexpr int kLevelsSearched = 4;  // below the topmost missing folder
constexpr std::size_t kFoldersNamed = 3;

struct Branch {
  Path path;
  const Node* node;
};

void sort_by_references(std::vector<Branch>& branches) {
  std::stable_sort(branches.begin(), branches.end(), [](const Branch& a, const Branch& b) {
    return a.node->references > b.node->references;
  });
}

std::vector<Branch> tops_of(const PathTree& tree) {
  std::vector<Branch> tops;
  for (const auto& [key, node] : tree.trunk().children) {
    if (const auto path = Path::parse(node->name)) tops.push_back({*path, node.get()});
  }
  return tops;
}

std::vector<Branch> folders_in(const Branch& branch) {
  std::vector<Branch> folders;
  for (const auto& [key, node] : branch.node->children) {
    if (node->is_folder) folders.push_back({branch.path.joined(node->name), node.get()});
  }
  return folders;
}

// With no existing folder above it to vouch for it, `/api/user` must not pass for a path.
bool may_be_route(const Branch& branch) {
  if (branch.path.is_windows() || branch.path.names().size() != 1) return false;
  const std::string& name = branch.node->name;
  return is_usual_route(name) || (!branch.node->is_certain && !is_usual_top_folder(name));
}

bool may_be_prose(const Branch& branch) {
  const std::size_t depth = branch.path.names().size();
  return depth != 0 && looks_like_prose(branch.node->name, depth == 1 && !branch.path.is_windows());
}

// The share, or the /net/host, that the workspace itself is on has been contacted already.
bool is_on_host_of(const Path& workspace, const Path& path) {
  const std::size_t kept = workspace.is_windows() ? 0 : 2;
  const std::size_t size = workspace.names().size();
  return size >= kept && workspace.without_last(size - kept).contains(path);
}

// The deepest folder that has everything stored below the branch.
Path common_folder(Branch branch) {
  while (branch.node->children.size() == 1) {
    const Node* only = branch.node->children.begin()->second.get();
    if (!only->is_folder || only->references != branch.node->references) break;
    branch = {branch.path.joined(only->name), only};
  }
  return branch.path;
}

void sum_up(std::vector<Branch> branches, const std::string& what,
            std::vector<std::string>& notes) {
  if (branches.empty()) return;
  sort_by_references(branches);
  std::uint64_t references = 0;
  std::vector<std::string> folders;
  for (const Branch& branch : branches) {
    references += branch.node->references;
    folders.push_back(common_folder(branch).text() + " (" +
                      std::to_string(branch.node->references) + ")");
  }
  notes.push_back("Not checked: " + counted(references, "path") + " " + what + ", under " +
                  listed(folders, kFoldersNamed));
}

// Each drive and share, and each folder directly in `/`, since `/` itself says nothing.
std::vector<Branch> main_branches(const PathTree& tree) {
  std::vector<Branch> branches;
  for (const Branch& top : tops_of(tree)) {
    const std::vector<Branch> parts = top.path.is_windows() ? std::vector{top} : folders_in(top);
    add_all(branches, parts);
  }
  return branches;
}

class Examiner {
 public:
  Examiner(const Host& host, const PathTree& stored)
      : host_(host), listings_(host.fs, host.windows), search_(host, stored, listings_) {
    for (const Branch& top : tops_of(stored)) {
      if (is_local(top.path)) {
        survey(top);
      } else {
        lost_.push_back(top);
      }
    }
    sort_by_references(lost_);  // the search may not get to them all
    for (const Branch& branch : lost_) explain(branch);
  }

  std::vector<Report::MissingFolder> missing;
  std::vector<Branch> unreadable;
  std::vector<Branch> on_other_drives;

 private:
  // A drive that is not local is unplugged or on a network. Only touching it would tell which.
  bool is_local(const Path& top) const {
    return !host_.windows || top.contains(host_.workspace) ||
           std::any_of(host_.drives.begin(), host_.drives.end(), [&](const std::string& drive) {
             return match::same_name(drive, top.text(), true);
           });
  }

  // Files are not looked at: one that is gone from a folder that is there is no finding.
  void survey(const Branch& existing) {
    for (const Branch& branch : folders_in(existing)) {
      try {
        const os::FileType type = host_.fs.target_status(branch.path.text()).type;
        if (type == os::FileType::directory) survey(branch);
        if (type == os::FileType::missing && !may_be_route(branch) &&
            !listings_.of(existing.path.text()).holds_start_of(branch.node->name)) {
          lost_.push_back(branch);
        }
      } catch (const os::Error& error) {
        // Any other error is about the name, such as one too long to be a folder's.
        if (error.cause() == os::Cause::denied) unreadable.push_back(branch);
      }
    }
  }

  void explain(const Branch& lost) {
    std::optional<Path> anchor;
    if (!lost.path.names().empty()) anchor = lost.path.without_last(1);
    const Verdict verdict = search_.find(lost.path, *lost.node, anchor);
    if (verdict.place) return report(lost, verdict);

    const std::uint64_t explained = verdict.is_contested ? 0 : explain_parts(lost, anchor, 1);
    std::uint64_t inside = 0;
    for (const auto& [key, child] : lost.node->children) inside += child->references;
    if ((explained != 0 && explained == inside) || may_be_prose(lost)) return;
    if (anchor) {
      missing.push_back(
          {lost.path.text(), lost.node->references - explained, std::nullopt, verdict.evidence});
    } else if (explained == 0) {
      on_other_drives.push_back(lost);
    }
  }

  // The folder that moved may lie inside the one that is gone. Returns the references explained.
  std::uint64_t explain_parts(const Branch& lost, const std::optional<Path>& anchor, int level) {
    std::uint64_t explained = 0;
    for (const Branch& part : folders_in(lost)) {
      if (search_.is_exhausted()) break;
      const Verdict verdict = search_.find(part.path, *part.node, anchor);
      if (verdict.place) {
        report(part, verdict);
        explained += part.node->references;
      } else if (!verdict.is_contested && level < kLevelsSearched) {
        explained += explain_parts(part, anchor, level + 1);
      }
    }
    return explained;
  }

  void report(const Branch& moved, const Verdict& verdict) {
    if (!verdict.place) return;
    missing.push_back(
        {moved.path.text(), moved.node->references, verdict.place->text(), verdict.evidence});
  }

  const Host& host_;
  Listings listings_;
  Search search_;
  std::vector<Branch> lost_;
};

}  // namespace

void Diagnosis::add(const StoredPath& stored, std::uint64_t references) {
  const bool is_native = stored.path.is_windows() == host_.windows;
  const bool is_remote = stored.is_remote && !is_on_host_of(host_.workspace, stored.path);
  (is_remote ? remote_ : is_native ? native_ : foreign_).add(stored, references);
}

std::vector<Report::MissingFolder> Diagnosis::conclude(std::vector<std::string>& notes) const {
  Examiner examiner(host_, native_);
  std::vector<Branch> foreign = main_branches(foreign_);
  std::erase_if(foreign,
                [](const Branch& each) { return may_be_route(each) || may_be_prose(each); });
  sum_up(foreign, host_.windows ? "of another OS (POSIX)" : "of another OS (Windows)", notes);
  sum_up(main_branches(remote_), "on a network", notes);
  sum_up(examiner.on_other_drives, "on drives that are unplugged or on a network", notes);
  sum_up(examiner.unreadable, "that you may not look at", notes);
  return std::move(examiner.missing);
}

}  // namespace paths_align::doctor_detail
