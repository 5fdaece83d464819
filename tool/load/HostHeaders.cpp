#include "tool/load/HostHeaders.h"
#include "tool/support/Paths.h"
#include "tool/support/Process.h"
#include "toolkit/Places.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cudalint {

using Flags = std::vector<std::string>;

/// One header of the C++ library and one of the C library.
constexpr StringRef Landmarks[] = {"cmath", "features.h"};

static bool suffice(const Flags &Tried,
                    const IntrusiveRefCntPtr<vfs::FileSystem> &Files) {
  std::vector<const char *> Command{"clang", "-fsyntax-only",
                                    "--no-default-config", "-xc++", "-"};
  for (const std::string &Flag : Tried)
    Command.push_back(Flag.c_str());
  clang::DiagnosticOptions Options;
  const auto Invocation = clang::createInvocation(
      Command, {.Diags = clang::CompilerInstance::createDiagnostics(
                    *Files, Options, new clang::IgnoringDiagConsumer),
                .VFS = Files});
  return Invocation && all_of(Landmarks, [&](StringRef Header) {
           return any_of(Invocation->getHeaderSearchOpts().UserEntries,
                         [&](const auto &Entry) {
                           return Files->exists(joinPath(Entry.Path, Header));
                         });
         });
}

/// Flags for the folders that `Compiler` searches, but for that of its own
/// intrinsics, which Clang cannot read.
static Flags flagsOfCompiler(const std::string &Compiler) {
  const std::string Output =
      outputOf({Compiler, "-E", "-v", "-xc++", "/dev/null"});
  const StringRef List = StringRef(Output).split("#include <...>").second;
  Flags Found;
  for (const StringRef Line : drop_begin(split(List, '\n'))) {
    if (!Line.starts_with(" "))
      break;
    const std::string Dir = canonicalPath(Line.trim());
    if (Dir.find("/c++") != std::string::npos)
      append_values(Found, "-stdlib++-isystem", Dir);
    else if (!sys::fs::exists(joinPath(Dir, "stdarg.h")))
      append_values(Found, "-idirafter", Dir);
  }
  return Found;
}

Expected<Flags> findHostHeaders(IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  if (suffice({}, Files))
    return Flags();
  for (const toolkit::Path &Target : toolkit::newestFirst("/usr/lib/gcc", ""))
    for (const toolkit::Path &Version : toolkit::newestFirst(Target, ""))
      if (Flags Older{"--gcc-install-dir=" + Version.string()};
          suffice(Older, Files))
        return Older;
  for (const std::string &Compiler :
       Flags{sys::Process::GetEnv("CXX").value_or(""), "c++", "g++"})
    if (Flags Theirs = flagsOfCompiler(Compiler); suffice(Theirs, Files))
      return Theirs;
  const std::string Carried = joinPath(ownDataDir(), "host");
  if (Flags Own{"-stdlib++-isystem", Carried + "/c++", "-stdlib++-isystem",
                Carried + "/c++-target", "-idirafter", Carried + "/c"};
      suffice(Own, Files))
    return Own;
  return createStringError(
      "the headers of the C and C++ standard libraries are missing, and CUDA's "
      "headers need them. Install them with one of:\n"
      "  sudo apt-get install g++\n"
      "  conda install -c conda-forge gxx");
}

} // namespace cudalint
