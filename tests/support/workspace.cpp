#include "tests/support/workspace.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace stratawalk::test {

namespace fs = std::filesystem;

Workspace::Workspace() {
  std::string pattern = fs::temp_directory_path() / "stratawalk-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
  folder_ = fs::path(pattern) / "files";
  fs::create_directory(folder_);
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(folder_.parent_path(), ignored);
}

std::string Workspace::write(std::string_view name, std::string_view text) const {
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

std::string Workspace::read(std::string_view name) const {
  std::ostringstream text;
  text << std::ifstream(path(name), std::ios::binary).rdbuf();
  return text.str();
}

std::vector<std::string> Workspace::files() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder_)) names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

Outcome Workspace::shell(const std::string& command) const {
  const std::string programs = fs::read_symlink("/proc/self/exe").parent_path();
  const std::string script = write("../command.sh", command);
  const int status =
      std::system(fmt::format("cd '{}' && PATH='{}':\"$PATH\" bash '{}' >../out 2>../err </dev/null",
                              folder_.string(), programs, script)
                      .c_str());
  return {WEXITSTATUS(status), read("../out"), read("../err")};
}

void expect_all_passed(const std::vector<KernelCheck>& checks) {
  ASSERT_FALSE(checks.empty());
  for (const KernelCheck& check : checks) EXPECT_TRUE(check.passed) << check.name;
}

std::string shared_data(std::string_view name) {
  return fs::absolute("../shared/data") / name;
}

}  // namespace stratawalk::test
