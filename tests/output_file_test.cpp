#include <gmock/gmock.h>

#include "stratawalk/error.hpp"
#include "stratawalk/output.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using ::testing::ElementsAre;
namespace fs = std::filesystem;

void write_whole(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

TEST(OutputFile, LeavesTheOldFileUnlessCommitted) {
  const Workspace space;
  const std::string path = space.write("out.tsv", "old");
  OutputFile(path).write("new");
  EXPECT_EQ(space.read("out.tsv"), "old");
  write_whole(path, "new");
  EXPECT_EQ(space.read("out.tsv"), "new");
  EXPECT_THAT(space.files(), ElementsAre("out.tsv"));
}

TEST(OutputFile, KeepsLinksAndPermissions) {
  const Workspace space;
  fs::permissions(space.write("private", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("private", space.path("link"));
  write_whole(space.path("link"), "new");
  EXPECT_EQ(space.read("private"), "new");
  EXPECT_EQ(fs::status(space.path("private")).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(OutputFile, RefusesAFolderAnInputAndAMissingFolder) {
  const Workspace space;
  const std::vector inputs{space.write("in.tsv", "a b")};
  EXPECT_THROW(OutputFile(space.path("")), InputError);
  EXPECT_THROW(OutputFile(space.path("./in.tsv"), inputs), InputError);
  EXPECT_THROW(OutputFile(space.path("absent/out.tsv")), InputError);
}

TEST(OutputFile, ReportsAFullDisk) {
  EXPECT_THROW(write_whole("/dev/full", "text"), std::system_error);
}

TEST(OutputFile, CompressesByExtension) {
  const Workspace space;
  write_whole(space.path("out.GMT.gz"), "text");
  EXPECT_EQ(space.shell("gzip -dc out.GMT.gz").out, "text");
  EXPECT_EQ(format_of("out.GMT.gz"), Format::gmt);
}

}  // namespace
}  // namespace stratawalk::test
