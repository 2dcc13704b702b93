#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "commands.hpp"
#include "flags.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/output.hpp"
#include "stratawalk/run.hpp"

namespace {

using namespace stratawalk;

constexpr int kFailed = 1;
constexpr int kWrongInput = 2;

extern "C" void discard_and_stop(int signal) {
  OutputFile::discard_all();  // NOLINT(bugprone-signal-handler): it only unlinks.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that is ignored, as under nohup, stays so.
    if (std::signal(signal, discard_and_stop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then an ordinary write error.
  std::signal(SIGPIPE, SIG_IGN);  // A reader of standard error that leaves must not end the job.
}

/// The next file to be opened would otherwise take a closed stream's number, and get what is written to that.
/// Each stand-in is opened the wrong way round, so that using it still fails.
void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int run(int argc, char** argv) {
  CLI::App app("Finds communities in biological networks, on a GPU or the CPU.", "stratawalk");
  app.set_version_flag("--version", fmt::format("stratawalk {}", version()));
  app.option_defaults()->always_capture_default();
  app.get_formatter()->column_width(38);
  app.require_subcommand(0, 1);

  cli::add_info(app);
  cli::add_convert(app);
  cli::add_coexpress(app);

  cli::add_local(app);
  cli::add_scan(app);
  cli::add_modules(app);
  cli::add_compare(app);
  cli::add_rank(app);
  cli::add_multixrank(app);
  cli::add_join(app);
  cli::add_doctor(app);

  cli::add_hidden(app);
  cli::add_complexes(app);
  cli::add_enrich(app);

  cli::add_evaluate(app);
  cli::add_validate(app);
  cli::add_generate(app);
  cli::refuse_empty_values(app);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongInput;
  }
  if (!app.get_subcommands().empty()) return 0;
  std::fputs(app.help().c_str(), stderr);
  return kWrongInput;
}

int report(const char* message, int code) {
  std::fprintf(stderr, "error: %s\n", spell_options(message, Spelling::flag).c_str());
  return code;
}

}  // namespace

int main(int argc, char** argv) {
  reserve_standard_streams();
  handle_signals();
  try {
    return run(argc, argv);
  } catch (const InputError& error) {
    return report(error.what(), kWrongInput);
  } catch (const std::bad_alloc&) {
    return report("out of memory; use a smaller network, fewer threads or a larger machine", kFailed);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::broken_pipe) discard_and_stop(SIGPIPE);  // Quietly, as under `| head`.
    return report(error.what(), kFailed);
  } catch (const std::exception& error) {
    return report(error.what(), kFailed);
  }
}
