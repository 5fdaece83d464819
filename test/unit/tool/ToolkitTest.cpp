#include "tool/load/Toolkit.h"
#include "tool/load/HostHeaders.h"
#include "tool/support/Paths.h"
#include "tool/support/Process.h"
#include "toolkit/Places.h"
#include "gmock/gmock.h"
#include <fstream>

namespace cudalint {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

/// Runs in an empty folder, with an empty environment.
class Toolkits : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("toolkits", Made));
    Root = canonicalPath(Made);
    fs::current_path(Root);
    for (char **Entry = environ; *Entry; ++Entry)
      Environment.emplace_back(*Entry);
    clearenv();
    set("HOME", "home");
  }

  void TearDown() override {
    clearenv();
    for (const llvm::StringRef Entry : Environment) {
      const auto [Name, Value] = Entry.split('=');
      setenv(Name.str().c_str(), Value.str().c_str(), 1);
    }
    fs::current_path(Start);
    fs::remove_all(Root);
  }

  void set(const char *Name, const fs::path &Value) {
    setenv(Name, (Root / Value).c_str(), 1);
  }

  static void write(const fs::path &File, const std::string &Text = "") {
    fs::create_directories(File.parent_path());
    std::ofstream(File) << Text;
  }

  static void script(const fs::path &File, const std::string &Text = "") {
    write(File, "#!/bin/sh\n" + Text + "\n");
    fs::permissions(File, fs::perms::owner_all);
  }

  static void headers(const fs::path &Top) {
    write(Top / "include/cuda.h", "#define CUDA_VERSION 12040\n");
    for (const char *Name :
         {"cuda_runtime.h", "crt/host_config.h", "nv/target"})
      write(Top / "include" / Name);
  }

  /// The folder of the chosen headers, or the error.
  std::string chosen(llvm::StringRef CudaPath = "") {
    llvm::Expected<Toolkit> Kit = findToolkit(CudaPath);
    return Kit ? relativeTo(Kit->CudaIncludeDir, Root.native()).str()
               : llvm::toString(Kit.takeError());
  }

  const fs::path Start = fs::current_path();
  fs::path Root;
  std::vector<std::string> Environment;
};

TEST_F(Toolkits, EachPlaceOutranksTheOneBefore) {
  headers("home/.local/share/cuda-access-lint/nvidia/cu13");
  EXPECT_EQ(chosen(), "home/.local/share/cuda-access-lint/nvidia/cu13/include");
  headers(".venv/lib/python3.12/site-packages/nvidia/cu13");
  EXPECT_EQ(chosen(), ".venv/lib/python3.12/site-packages/nvidia/cu13/include");
  headers("target/nvidia/cu13");
  set("PYTHONPATH", "target");
  EXPECT_EQ(chosen(), "target/nvidia/cu13/include");
  headers("conda/targets/x86_64-linux");
  fs::create_symlink("x86_64-linux", "conda/targets/sbsa-linux");
  set("CONDA_PREFIX", "conda");
  EXPECT_EQ(chosen(), "conda/targets/x86_64-linux/include");
  headers("env/lib64/python3.9/site-packages/nvidia/cu13");
  set("VIRTUAL_ENV", "env");
  EXPECT_EQ(chosen(), "env/lib64/python3.9/site-packages/nvidia/cu13/include");
  headers("usr");
  script("usr/bin/nvcc");
  set("PATH", "usr/bin");
  EXPECT_EQ(chosen(), "usr/include");
  headers("named");
  set("CUDA_HOME", "named");
  EXPECT_EQ(chosen(), "named/include");
  EXPECT_EQ(chosen("conda"), "conda/targets/x86_64-linux/include");
  EXPECT_EQ(chosen("usr/include"), "usr/include");
}

TEST_F(Toolkits, NvccIsFollowedThroughLinksAndWrappers) {
  headers("real kit");
  script("real kit/bin/nvcc", "echo \"#$ _HERE_=${0%/*}\" >&2");
  fs::create_directory("links");
  fs::create_symlink("../real kit/bin/nvcc", "links/nvcc");
  set("PATH", "links");
  EXPECT_EQ(chosen(), "real kit/include");
  script("wrap/bin/nvcc",
         "exec '" + Root.string() + "/real kit/bin/nvcc' \"$@\"");
  set("PATH", "wrap/bin");
  EXPECT_EQ(chosen(), "real kit/include");
}

TEST_F(Toolkits, PartsOfAToolkitGiveWayToAWholeOne) {
  for (const char *Top : {"no-crt", "no-cccl", "whole"})
    headers(Top);
  fs::remove("no-crt/include/crt/host_config.h");
  fs::remove("no-cccl/include/nv/target");
  set("CUDA_PATH", "no-crt");
  set("CUDA_HOME", "no-cccl");
  set("CONDA_PREFIX", "whole");
  EXPECT_EQ(chosen(), "whole/include");
  EXPECT_EQ(chosen("no-cccl"), "no-cccl/include");
  EXPECT_THAT(chosen("no-crt"), HasSubstr("include' lacks crt/host_config.h"));
  EXPECT_THAT(chosen("absent"), HasSubstr("no CUDA headers in 'absent'"));
}

TEST_F(Toolkits, TheSystemsAreOfferedNewestFirstAndPythonsLast) {
  for (const char *Top : {"usr/local/cuda-9.2", "usr/local/cuda-12.10",
                          "usr/local/cuda-12.9", "opt/cuda", "pyenv"})
    headers(Top);
  script("shims/python3", "echo '" + Root.string() + "/pyenv'");
  set("PATH", "shims");
  std::vector<std::string> Offered;
  EXPECT_FALSE((toolkit::Search{outputOf, {}, Root}.run([&](const fs::path &P) {
    Offered.push_back(P.lexically_relative(Root));
    return false;
  })));
  EXPECT_THAT(Offered, ElementsAre("usr/local/cuda-12.10",
                                   "usr/local/cuda-12.9", "usr/local/cuda-9.2",
                                   "opt/cuda", "usr", "usr/local", "pyenv"));
}

TEST_F(Toolkits, HostHeadersComeFromTheCompilerWhereClangFindsNone) {
  EXPECT_THAT(llvm::cantFail(findHostHeaders()), ElementsAre());

  const auto Bare = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  set("PATH", "bin");
  EXPECT_THAT(llvm::toString(findHostHeaders(Bare).takeError()),
              HasSubstr("apt-get install g++"));

  for (const char *Header : {"/env/c++/15/cmath", "/env/sysroot/features.h"})
    Bare->addFile(Header, 0, llvm::MemoryBuffer::getMemBuffer(""));
  write("intrinsics/stdarg.h");
  script("bin/g++", "printf '%s\\n' '#include <...> search starts here:' "
                    "' /env/c++/15' ' intrinsics' ' /env/sysroot' 'End.' >&2");
  EXPECT_THAT(llvm::cantFail(findHostHeaders(Bare)),
              ElementsAre("-stdlib++-isystem", "/env/c++/15", "-idirafter",
                          "/env/sysroot"));
}

} // namespace
} // namespace cudalint
