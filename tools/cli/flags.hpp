// Flags: those that the library describes, and those about files that several commands share.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <string>
#include <vector>

#include "stratawalk/output.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk::cli {

/// A flag for each option. The struct that they describe must outlive the command.
void add_options(CLI::App& app, const Options& options);

/// A flag that takes one value, and may be repeated.
CLI::Option* add_list(CLI::App& app, const char* flag, std::vector<std::string>& values, const char* type,
                      const char* help);

struct CommonFlags {
  RunOptions run;
  std::string output;
  std::optional<Format> format;
  std::vector<Format> formats = kSetFormats;  ///< Those that the command writes.
  bool quiet = false;

  Format output_format() const { return stratawalk::output_format(output, format, formats); }
};

/// The flags of RunOptions. Only a scan takes several GPUs.
void add_run_flags(CLI::App& app, CommonFlags& flags, bool is_scan = false);
/// -o and --quiet, and --format where there are formats to choose from.
void add_output_flags(CLI::App& app, CommonFlags& flags, const std::vector<Format>& formats = {});
/// --json.
void add_json_flag(CLI::App& app, CommonFlags& flags);

/// Refuses a second output that is the first.
void require_another_file(const std::string& flag, const std::string& path, const CommonFlags& flags);

/// Makes an empty value, such as that of a variable which a script forgot to set, an error in every command.
void refuse_empty_values(CLI::App& app);

}  // namespace stratawalk::cli
