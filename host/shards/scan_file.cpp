#include "stratawalk/scan_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/core/stopwatch.hpp"
#include "host/shards/checkpoint.hpp"
#include "stratawalk/community_writer.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

namespace fs = std::filesystem;

/// Decides when a scan has a checkpoint. One that was not asked for never makes the scan fail.
class Keeper {
 public:
  Keeper(const ScanFileOptions& options, fs::path draft, std::function<ScanIdentity()> identify)
      : options_(options),
        path_(options.path.string() + ".resume"),
        draft_(std::move(draft)),
        identify_(std::move(identify)),
        wanted_(!draft_.empty()) {}

  /// Gives `sink` what an earlier run found.
  void start(const LocalModel::Sink& sink) {
    std::error_code ignored;
    if (options_.resume) {
      checkpoint_.emplace(path_).resume(identify_(), options_.shard.value_or(Shard{}), sink);
      checkpoint_->note_draft(draft_);
    } else if (wanted_ && fs::exists(path_, ignored)) {
      if (try_to([&] { open(); }))
        note(fmt::format("starting afresh: without ‹resume›, {} is replaced", path_.string()));
    }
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
      if (!checkpoint_) open();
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
  void open() {
    checkpoint_.emplace(path_).restart(identify_(), options_.shard.value_or(Shard{}));
    checkpoint_->note_draft(draft_);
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

  Keeper keeper(options_, file_.draft(), identify);
  ScanReport earlier;
  keeper.start([&](std::span<const Community> batch) {
    for (const Community& community : batch) {
      earlier.resumed += community.level <= 1 ? 1 : 0;
      earlier.members += community.members.size();
    }
    earlier.communities += batch.size();
    write(batch);
  });
  if (options_.resume)
    keeper.note(fmt::format("resuming with {} of {} seeds done", earlier.resumed, own.size()));

  ScanReport report =
      model.scan(own.subspan(earlier.resumed), options, [&](std::span<const Community> batch) {
        keeper.add(batch);
        write(batch);
      });
  writer.finish();
  options_.shard ? commit_shard(file_, options_.path, {identify(), *options_.shard, format}) : file_.commit();
  keeper.remove();
  report.resumed = earlier.resumed;
  report.communities += earlier.communities;
  report.members += earlier.members;
  return report;
}

}  // namespace stratawalk
