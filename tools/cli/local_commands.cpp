// `local` and `scan`.
#include <fmt/format.h>

#include "commands.hpp"
#include "network_flags.hpp"
#include "report_flags.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/rank.hpp"
#include "stratawalk/scan_file.hpp"

namespace stratawalk::cli {
namespace {

struct LocalFlags {
  NetworkFlags network;
  CommonFlags common;
  ReportFlags report;
  ModelOptions model;
  LocalOptions search;
  std::vector<std::string> seed_names;
  std::string seed_file;
  SeedOptions seeds;
  ScanFileOptions file;
};

void add_shared_flags(CLI::App& command, LocalFlags& flags) {
  add_options(command, describe(flags.seeds));
  add_network_flags(command, flags.network);
  add_options(command, describe(flags.search));
  add_options(command, describe(flags.model));
  add_output_flags(command, flags.common, kSetFormats);
  add_report_flags(command, flags.report);
  add_run_flags(command, flags.common, command.get_name() == "scan");
}

void add_scaling_flags(CLI::App& command, LocalFlags& flags) {
  const std::string group = "Scaling";
  command
      .add_option_function<std::string>(
          "--shard", [&flags](const std::string& text) { flags.file.shard = Shard::parse(text); },
          "Scan only part I of N, from 1; `join` makes the whole")
      ->type_name("I/N")
      ->group(group);
  command
      .add_flag("--resume", flags.file.resume,
                "Keep a checkpoint from the start, and refuse that of another scan")
      ->group(group);
}

RunRecord record_of(const std::string& command, const LocalFlags& flags) {
  RunRecord record = run_record(command, flags.network, flags.common);
  record_search(flags.model, flags.search, record);
  if (flags.seed_file.empty()) return record;
  record.inputs.push_back(flags.seed_file);
  record.parameters.emplace_back("seeds", flags.seed_file);
  flags.seeds.record(record);
  return record;
}

std::vector<SeedSet> choose_seeds(const LocalFlags& flags, bool as_one, const RunInputs& read) {
  if (!flags.seed_names.empty()) return {read.typed_seeds(flags.seed_names, flags.seeds)};
  if (flags.seed_file.empty() && flags.seeds.is_set())
    throw InputError("--seed-weight and --seeds-where need a table of seeds; add --seeds FILE");
  if (flags.seed_file.empty()) return every_seed(read.network);
  const std::vector<SeedSet> sets = read.seeds(flags.seed_file, flags.seeds);
  return as_one ? std::vector{join_seeds(read.network, sets, flags.seed_file)} : sets;
}

std::string summary_of(const ScanReport& report) {
  if (report.searched == 0)
    return fmt::format("{} communities, with no seed left to search", report.communities);
  const auto communities = static_cast<double>(report.communities);
  const std::string found =
      report.communities == 1
          ? fmt::format("a community of {}", report.members)
          : fmt::format("{} communities of mean size {:.1f}, at {:.0f} seeds/s", report.communities,
                        static_cast<double>(report.members) / communities,
                        static_cast<double>(report.searched) / report.search_seconds);
  return fmt::format("{} on {}: model {:.3f} s, search {:.3f} s", found, report.device, report.model_seconds,
                     report.search_seconds);
}

void find_communities(const std::string& command, LocalFlags& flags) {
  Console console(flags.common.quiet);
  flags.model.check();
  flags.search.check();
  std::vector<std::string> inputs = flags.report.with_sets(flags.network.inputs());
  inputs.push_back(flags.seed_file);
  flags.file.path = flags.common.output;
  flags.file.format = flags.common.output_format();
  flags.file.on_note = [&](std::string_view note) { console.say(note); };
  ScanFile file(flags.file, inputs);
  ReportFile report(flags.report, flags.common, inputs);
  const RunInputs read(flags.network, flags.common, console, flags.report.with_sets({flags.seed_file}));
  const std::vector<SeedSet> seeds = choose_seeds(flags, command == "local", read);
  report.read_sets(read);

  console.watch(flags.common.run);
  LocalModel model(read.network, flags.model, flags.common.run);
  RunRecord record = report.annotating(record_of(command, flags), read.network);
  const bool is_told = !flags.common.quiet || flags.file.format == Format::json;
  const std::optional<double> set_p =
      command == "local" && is_told
          ? closeness_p(read.network, seeds[0], flags.model.layer_weights, flags.common.run)
          : std::nullopt;
  if (set_p) {
    record.findings.emplace_back("set_p", *set_p);
    console.say(describe_closeness(*set_p));
  }
  std::vector<Community> kept;
  std::size_t members = 0;
  const ScanReport done =
      file.scan(model, seeds, flags.search, record, [&](std::span<const Community> batch) {
        // Once there is more than a page holds, it will be refused: keep no more.
        if (!report.wanted() || members > kMostReportItems) return;
        kept.insert(kept.end(), batch.begin(), batch.end());
        for (const Community& community : batch) members += community.members.size();
      });
  const bool are_equal =
      std::ranges::all_of(seeds, [](const SeedSet& set) { return set.weights.size() < 2; });
  report.write(record, [&](const ReportOptions& page) {
    return are_equal ? report_page(model, kept, flags.search, page) : report_page(read.network, kept, page);
  });
  if (const std::string scale = model.describe_scale(seeds, flags.search); !scale.empty())
    console.say(spell_options(scale, Spelling::flag));
  if (command == "local" && read.network.is_directed() && done.members <= seeds[0].nodes.size())
    console.say("no walk leads from the seeds to another node; --reverse turns the edges round");
  console.finish(summary_of(done));
}

}  // namespace

void add_local(CLI::App& app) {
  const auto flags = std::make_shared<LocalFlags>();
  flags->search.method = Method::exact;
  CLI::App& command = *app.add_subcommand("local", "Find the community around a seed, or a set of seeds");
  CLI::Option* names = command.add_option("--seed", flags->seed_names, "One or more nodes")
                           ->type_name("NAME")
                           ->default_str("");
  command.add_option("--seeds", flags->seed_file, "A file of them")->type_name("FILE")->excludes(names);
  add_shared_flags(command, *flags);
  command.callback([flags] {
    if (flags->seed_names.empty() && flags->seed_file.empty()) {
      throw InputError("no seed; give --seed NAME or --seeds FILE, or use `scan` for every node");
    }
    find_communities("local", *flags);
  });
}

void add_scan(CLI::App& app) {
  const auto flags = std::make_shared<LocalFlags>();
  flags->search.method = Method::walk;
  flags->seeds.whole_tests = SeedOptions::WholeTests::accept;
  CLI::App& command =
      *app.add_subcommand("scan", "Find the community of every node, or of each seed in a file");
  command.add_option("--seeds", flags->seed_file, "Names, one a line, or GMT sets")->type_name("FILE");
  add_shared_flags(command, *flags);
  add_scaling_flags(command, *flags);
  command.callback([flags] { find_communities("scan", *flags); });
}

}  // namespace stratawalk::cli
