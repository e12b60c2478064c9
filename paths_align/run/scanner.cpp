#include "run/scanner.h"

#include "support/files.h"

namespace paths_align::run {
namespace {

store::Policy policy_for(const Session& session, const drift::Intent& intent, bool settings) {
  store::Policy policy = store::default_policy();
  policy.skip_keys = intent.skip_keys;
  policy.collect_changes = session.options.diff;
  policy.quote_commands = settings;
  policy.blobs = intent.blobs;
  return policy;
}

}  // namespace

// Nothing is written before the first change; what preceded it is then copied from the file.
class Scanner::FileSink final : public store::Sink {
 public:
  FileSink(Scanner& scanner, const Job& job)
      : scanner_(scanner), input_(scanner.input_), job_(job) {}

  bool wants_content() const override { return scanner_.staging_ != nullptr; }
  void record_edits(std::string_view piece) override { edits += piece; }
  void keep(std::string_view bytes) override {
    offset_ += bytes.size();
    if (!draft) return;
    old_content.add(bytes);
    draft->append(bytes);
  }
  void replace(std::string_view before, std::string_view after) override {
    if (input_.is_link()) new_target = after;
    if (input_.is_link() || !wants_content()) return;
    if (!draft) {
      scanner_.check_replaceable(job_, input_.path(), input_.status());
      draft.emplace(scanner_.staging_->draft(scanner_.worker_));
      copy_up_to(std::exchange(offset_, 0));
    }
    offset_ += before.size();
    old_content.add(before);
    draft->append(after);
  }
  void copy_up_to(std::uint64_t end) {
    std::string buffer(offset_ < end ? 1 << 16 : 0, '\0');
    while (offset_ < end) {
      const std::size_t count = input_.read(offset_, buffer.data(),
                                            std::min<std::uint64_t>(buffer.size(), end - offset_));
      if (count == 0) return;
      keep({buffer.data(), count});
    }
  }

  std::optional<commit::Draft> draft;
  Hasher old_content;
  std::string edits;
  std::string new_target;

 private:
  Scanner& scanner_;
  store::Input& input_;
  const Job& job_;
  std::uint64_t offset_ = 0;
};

Scanner::Scanner(const Session& session, const drift::Intent& intent, commit::Staging* staging,
                 unsigned worker)
    : session_(session),
      intent_(intent),
      staging_(staging),
      worker_(worker),
      input_(session.fs, [&session] { session.check_cancelled(); }),
      for_history_(policy_for(session, intent, false)),
      for_settings_(policy_for(session, intent, true)) {}

Planned Scanner::scan(const Job& job, const match::Matcher* matcher) {
  const std::string path = session_.location.absolute(job.key);
  job.is_link ? input_.open_link(path) : input_.open_file(path);
  store::Stores& stores = selection::is_also_key(job.key) ? for_settings_ : for_history_;
  FileSink sink(*this, job);
  Planned planned;
  store::Outcome& outcome = planned.outcome;
  if (matcher != nullptr) outcome = stores.of(input_).plan(input_, *matcher, sink);
  if (job.known_fault != nullptr && outcome.problems.empty())
    outcome.problems.push_back(*job.known_fault);

  os::File* const file = input_.file();
  if (outcome.replacements > 0 && (file != nullptr || job.is_link))
    check_replaceable(job, path, input_.status());
  if (outcome.replacements > 0 && staging_ != nullptr) {
    commit::Entry entry{.key = job.key, .chain = job.chain, .replacements = outcome.replacements};
    if (job.is_link) {
      staging_->add_link(worker_, entry, input_.status(), std::string(input_.head()),
                         sink.new_target);
    } else if (sink.draft) {
      sink.copy_up_to(input_.status().size);
      entry.old_hash = sink.old_content.result();
      planned.faulty_content = sink.draft->hash();
      staging_->add_file(entry, std::move(*sink.draft), *file, path);
    } else {
      entry.method = commit::Method::database;
      staging_->add_content(worker_, entry, sink.edits);
    }
  }
  if (!outcome.problems.empty() && !planned.faulty_content) {
    const bool is_read = file != nullptr && input_.status().size <= store::kMaxDocumentSize;
    planned.faulty_content = is_read ? content_hash(*file) : status_hash(input_.status());
    // A file that is being saved looks cut off. It is busy, not broken.
    if (file != nullptr && staging_ != nullptr) session_.fs.open_unshared(path);
  }
  input_.close();
  return planned;
}

// Asks beforehand what the swap would find out, so that a preview says the same as the run.
void Scanner::check_replaceable(const Job& job, const std::string& path, const os::Status& status) {
  os::FileSystem& fs = session_.fs;
  const std::pair owners{status.owner, status.group};
  if (staging_ == nullptr && imitable_owners_ != owners &&
      !fs.can_imitate(status, fs.target_status(session_.location.absolute("")))) {
    throw os::Error(os::Cause::denied, "keep the owner of", path,
                    "it belongs to another user or group");
  }
  imitable_owners_ = owners;
  if (writable_folder_ == parent_of(job.key)) return;
  const std::string folder = session_.location.absolute(parent_of(job.key));
  fs.check_writable(folder);
  if (!device_) device_ = fs.target_status(session_.location.absolute("")).device;
  // An overlay gives files, but not folders, the device of their layer.
  if (status.device != *device_ && fs.target_status(folder).device != *device_) {
    throw os::Error(os::Cause::other_device, "replace", path, "it is below a mount point");
  }
  writable_folder_ = parent_of(job.key);
}

}  // namespace paths_align::run
