#include "stratawalk/scan_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/core/stopwatch.hpp"
#include "host/shards/checkpoint.hpp"
#include "host/shards/label.hpp"
#include "stratawalk/community_writer.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

namespace fs = std::filesystem;

/// Decides when a scan has a checkpoint. One that was not asked for never makes the scan fail, and another
/// scan's is never touched.
class Checkpointer {
 public:
  Checkpointer(const ScanFileOptions& options, const Network& network, fs::path draft,
               std::function<ScanIdentity()> identify)
      : options_(options),
        network_(network),
        path_(options.path.string() + ".resume"),
        draft_(std::move(draft)),
        identify_(std::move(identify)),
        wanted_(!draft_.empty()) {}

  /// Gives `sink` what an earlier run of this scan found. Returns whether there is a checkpoint.
  bool start(const LocalModel::Sink& sink) {
    std::error_code ignored;
    if (options_.resume) {
      claim();
    } else if (!wanted_ || !fs::exists(path_, ignored) || !try_to([&] { claim(); })) {
      return false;
    }
    go_on(sink);
    return true;
  }

  void add(std::span<const Community> batch) {
    constexpr double kShortScanSeconds = 1;
    if (options_.resume) return checkpoint_->add(batch);
    if (!wanted_) return;
    if (!checkpoint_ && running_.seconds() < kShortScanSeconds) {
      early_.insert(early_.end(), batch.begin(), batch.end());
      return;
    }
    try_to([&] {
      if (!checkpoint_) open_late();
      checkpoint_->add(batch);
    });
  }

  void remove() {
    if (checkpoint_) checkpoint_->remove();
    checkpoint_.reset();
  }

  void note(const std::string& text) const {
    if (options_.on_note) options_.on_note(text);
  }

 private:
  void claim() {
    Checkpoint found(path_, Checkpoint::Use::write);
    const std::string difference = found.difference(identify_(), options_.shard.value_or(Shard{}));
    if (!difference.empty() && options_.resume) refuse_to_resume(path_, difference);
    if (!difference.empty())
      throw InputError(
          fmt::format("{} is another scan's, since {} changed, and is kept", path_.string(), difference));
    checkpoint_.emplace(std::move(found));
  }

  void go_on(const LocalModel::Sink& sink) {
    checkpoint_->go_on(identify_(), options_.shard.value_or(Shard{}), network_, sink);
    checkpoint_->note_draft(draft_);
  }

  void open_late() {
    if (fs::exists(path_)) throw InputError(fmt::format("another scan has made {}", path_.string()));
    claim();
    go_on({});
    checkpoint_->add(std::exchange(early_, {}));
  }

  bool try_to(const std::function<void()>& keep) {
    try {
      keep();
    } catch (const std::runtime_error& error) {
      remove();
      wanted_ = false;
      note(fmt::format("going on without a checkpoint: {}", error.what()));
    }
    return wanted_;
  }

  const ScanFileOptions& options_;
  const Network& network_;
  fs::path path_, draft_;
  std::function<ScanIdentity()> identify_;
  bool wanted_;
  Stopwatch running_;
  std::vector<Community> early_;
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace

ScanFile::ScanFile(ScanFileOptions options, std::span<const std::string> inputs)
    : options_(std::move(options)), file_(options_.path, inputs) {
  if (options_.shard && output_format(options_.path, options_.format) == Format::cx2)
    throw InputError("shards of CX2 cannot be joined; leave out ‹shard›, or choose another format");
  if (options_.resume && file_.draft().empty())
    throw InputError("‹resume› needs a file to keep its checkpoint beside; add -o FILE");
}

ScanReport ScanFile::scan(LocalModel& model, std::span<const SeedSet> sets, const LocalOptions& options,
                          const RunRecord& record, const LocalModel::Sink& also) {
  const Format format = output_format(options_.path, options_.format);
  const std::span<const SeedSet> own = options_.shard.value_or(Shard{}).of(sets);
  std::optional<ScanIdentity> identity;
  const auto identify = [&] {
    if (!identity) identity = identify_scan(model, sets, options);
    return *identity;
  };
  CommunityWriter writer(file_, format, options.nested, model.network(), record, model.run().threads);
  const auto write = [&](std::span<const Community> batch) {
    writer.add(batch);
    if (also) also(batch);
  };

  Checkpointer checkpointer(options_, model.network(), file_.draft(), identify);
  ScanReport earlier;
  const bool resumes = checkpointer.start([&](std::span<const Community> batch) {
    for (const Community& community : batch) {
      earlier.resumed += community.level <= 1 ? 1 : 0;
      earlier.members += community.members.size();
    }
    earlier.communities += batch.size();
    write(batch);
  });
  if (resumes)
    checkpointer.note(fmt::format("resuming with {} of {} seeds done", earlier.resumed, own.size()));

  ScanReport report =
      model.scan(own.subspan(earlier.resumed), options, [&](std::span<const Community> batch) {
        checkpointer.add(batch);
        write(batch);
      });
  writer.finish();
  if (options_.shard) {
    commit_shard(file_, options_.path, {identify(), *options_.shard, format});
  } else {
    file_.commit();
  }
  checkpointer.remove();
  report.resumed = earlier.resumed;
  report.communities += earlier.communities;
  report.members += earlier.members;
  return report;
}

}  // namespace stratawalk
