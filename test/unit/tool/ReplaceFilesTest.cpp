#include "tool/support/ReplaceFiles.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "gmock/gmock.h"
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sys/inotify.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

using testing::HasSubstr;

namespace cudalint {
namespace {

constexpr int CannotMount = 77;

class Replacing : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("replace", Path));
    Folder = canonicalPath(Path);
  }
  void TearDown() override { std::filesystem::remove_all(Folder); }

  void add(size_t Count, size_t NewSize = 10) {
    while (Count--) {
      std::string File = joinPath(Folder, std::to_string(Changes.size()));
      std::ofstream(File) << "old";
      Changes.push_back({File, "old", std::string(NewSize, 'n')});
    }
  }

  void expectAll(std::string FileChange::*Version) const {
    for (const FileChange &Change : Changes)
      EXPECT_EQ(llvm::cantFail(readBytes(Change.File)), Change.*Version);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(Folder), {}),
              std::ssize(Changes));
  }

  void expectFailure(const char *Message) const {
    EXPECT_THAT(llvm::toString(replaceFiles(Changes)), HasSubstr(Message));
    expectAll(&FileChange::Before);
  }

  /// For checks that change their process. Gives its exit status.
  static int apart(llvm::function_ref<void()> Checks) {
    if (fork() == 0) {
      Checks();
      _exit(HasFailure());
    }
    int Status = 0;
    wait(&Status);
    return WIFEXITED(Status) ? WEXITSTATUS(Status) : -1;
  }

  static void mountPrivately(const char *Source, const std::string &Target,
                             unsigned Flags, const char *Options) {
    if (unshare(CLONE_NEWNS) != 0 ||
        mount("none", "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0 ||
        mount(Source, Target.c_str(), "tmpfs", Flags, Options) != 0)
      _exit(CannotMount);
  }

  /// Replaces the files in a process group that is killed at the first `Event`
  /// in the folder, and waits for whatever outlives it.
  void killAt(uint32_t Event, int Signal) const {
    int Watch = inotify_init(), Alive[2];
    ASSERT_GE(inotify_add_watch(Watch, Folder.c_str(), Event), 0);
    ASSERT_EQ(pipe(Alive), 0);
    pid_t Child = fork();
    if (Child == 0) {
      setpgid(0, 0);
      _exit(llvm::errorToBool(replaceFiles(Changes)));
    }
    close(Alive[1]);
    char Buffer[4096];
    EXPECT_GT(read(Watch, Buffer, sizeof(Buffer)), 0);
    kill(-Child, Signal);
    EXPECT_EQ(read(Alive[0], Buffer, 1), 0);
    waitpid(Child, nullptr, 0);
    close(Alive[0]);
    close(Watch);
  }

  std::string Folder;
  std::vector<FileChange> Changes;
};

TEST_F(Replacing, KeepsTheModeAndExtendedAttributes) {
  add(1);
  const char *File = Changes[0].File.c_str();
  chmod(File, 02751);
  const bool HasAttributes = setxattr(File, "user.note", "kept", 5, 0) == 0;
  EXPECT_EQ(llvm::toString(replaceFiles(Changes)), "");
  expectAll(&FileChange::After);
  EXPECT_EQ(*llvm::sys::fs::getPermissions(File), 02751);
  char Note[8] = "";
  getxattr(File, "user.note", Note, sizeof(Note));
  EXPECT_STREQ(Note, HasAttributes ? "kept" : "");
}

TEST_F(Replacing, TakesMoreFilesThanItMayOpen) {
  add(300);
  EXPECT_EQ(apart([&] {
              const rlimit Few{256, 256};
              setrlimit(RLIMIT_NOFILE, &Few);
              EXPECT_EQ(llvm::toString(replaceFiles(Changes)), "");
            }),
            0);
  expectAll(&FileChange::After);
}

TEST_F(Replacing, WritesNothingIfOneFileWouldBeTooLarge) {
  add(2);
  add(1, 1 << 20);
  EXPECT_EQ(apart([&] {
              const rlimit Small{1 << 19, 1 << 19};
              setrlimit(RLIMIT_FSIZE, &Small);
              expectFailure("/2': File too large");
            }),
            0);
}

TEST_F(Replacing, WritesNothingOnAFullDisk) {
  for (const char *Options : {"size=64k", "nr_inodes=6"}) {
    const int Status = apart([&] {
      mountPrivately("none", Folder, 0, Options);
      add(3, 30'000);
      expectFailure("No space left on device");
    });
    if (Status == CannotMount)
      GTEST_SKIP() << "needs the right to mount";
    EXPECT_EQ(Status, 0);
  }
}

TEST_F(Replacing, RestoresTheOthersIfOneCannotBeRenamed) {
  add(3);
  const int Status = apart([&] {
    mountPrivately(Changes[2].File.c_str(), Changes[2].File, MS_BIND, "");
    expectFailure("/2': Device or resource busy");
  });
  if (Status == CannotMount)
    GTEST_SKIP() << "needs the right to mount";
  EXPECT_EQ(Status, 0);
}

TEST_F(Replacing, FinishesIfKilledBetweenRenames) {
  add(100);
  killAt(IN_MOVED_TO, SIGKILL);
  expectAll(&FileChange::After);
}

TEST_F(Replacing, LeavesNoDraftIfKilledWhileWriting) {
  add(100);
  killAt(IN_MODIFY, SIGKILL);
  // The kill may have come too late to stop it.
  expectAll(llvm::cantFail(readBytes(Changes[0].File)) == "old"
                ? &FileChange::Before
                : &FileChange::After);
}

TEST_F(Replacing, FinishesIfInterrupted) {
  add(20);
  killAt(IN_MODIFY, SIGTERM);
  expectAll(&FileChange::After);
}

} // namespace
} // namespace cudalint
