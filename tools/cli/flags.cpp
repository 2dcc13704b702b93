#include "flags.hpp"

namespace stratawalk::cli {
namespace {

std::string as_flag(const std::string& name) {
  return spell_options("‹" + name + "›", Spelling::flag);
}

std::filesystem::path place_of(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path.empty() ? "-" : path), ignored);
}

CLI::Option* add_flag_of(CLI::App& app, const Option& option) {
  std::string flags = as_flag(option.flag);
  if (!option.alias.empty()) flags += (option.is_switch() ? ",!" : ",") + as_flag(option.alias);
  if (option.is_switch()) {
    const auto set = [field = std::get<Access<bool>>(option.field)](std::int64_t times) {
      field.set(times > 0);
    };
    return app.add_flag_function(flags, set, option.help);
  }
  const auto parse = [option](const CLI::results_t& texts) {
    option.parse(texts);
    return true;
  };
  CLI::Option* added =
      app.add_option(flags, parse, option.help)->type_name(option.form)->default_str(option.text());
  if (option.repeats()) added->take_all();
  if (std::holds_alternative<Access<Option::PairLists>>(option.field)) added->allow_extra_args();
  if (option.form == "SIZE") added->transform(CLI::AsSizeValue(false).description(""));
  return added;
}

}  // namespace

void add_options(CLI::App& app, const Options& options) {
  for (const Option& option : options.all()) add_flag_of(app, option)->group(option.group);
}

CLI::Option* add_list(CLI::App& app, const char* flag, std::vector<std::string>& values, const char* type,
                      const char* help) {
  return app.add_option(flag, values, help)->allow_extra_args(false)->type_name(type)->default_str("");
}

void add_run_flags(CLI::App& app, CommonFlags& flags, bool is_scan) {
  add_options(app, describe(flags.run));
  if (!is_scan) app.remove_option(app.get_option("--gpus"));
}

void add_output_flags(CLI::App& app, CommonFlags& flags, const std::vector<Format>& formats) {
  app.add_option("-o,--output", flags.output, "Write here, not to standard output; .gz compresses")
      ->type_name("FILE")
      ->group("Output");
  app.add_flag("--quiet", flags.quiet, "No summary or progress")->group("Output");
  if (formats.empty()) return;
  flags.formats = formats;
  Choices<Format> choices;
  for (const Format format : formats) choices.emplace_back(name_of(format), format);
  const auto set = [&flags, choices](const std::string& word) {
    flags.format = choose(choices, word, "format");
  };
  app.add_option_function<std::string>("--format", set, "By default from the output's extension, else tsv")
      ->type_name(form_of(choices))
      ->group("Output");
}

void add_json_flag(CLI::App& app, CommonFlags& flags) {
  const auto set = [&flags] { flags.format = Format::json; };
  app.add_flag_callback("--json", set, "The same as --format json")->group("Output");
}

void require_another_file(const std::string& flag, const std::string& path, const CommonFlags& flags) {
  if (place_of(path) == place_of(flags.output))
    throw InputError(flag + " " + path + " is also the output; name another file");
}

void refuse_empty_values(CLI::App& app) {
  const auto check = [](const std::string& text) {
    return text.empty() ? "the value is empty; give one, or leave it out" : "";
  };
  for (CLI::Option* option : app.get_options()) option->transform(CLI::Validator(check, ""));
  for (CLI::App* command : app.get_subcommands({})) refuse_empty_values(*command);
}

}  // namespace stratawalk::cli
