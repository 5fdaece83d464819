#include "tool/clangd/OtherFiles.h"
#include "tool/clangd/FileSystems.h"
#include "tool/load/IncludeGraph.h"
#include "tool/load/text/RawTokens.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include <map>
#include <mutex>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace cudalint {
namespace {

/// How long a look at the disk holds.
constexpr std::chrono::seconds Freshness(2);
/// A project with more files takes too long to look at between keys.
constexpr size_t MaxFiles = 10'000;

/// A file that holds none of these cannot declare or launch a kernel.
constexpr StringRef KernelSigns[] = {"__global__", "Launch", "cudaFunc",
                                     "cudaGraph", "cudaOccupancy"};

bool names(StringRef Text, StringRef Name) {
  bool Found = false;
  forEachRawStatement(Text, [&](ArrayRef<RawToken> Tokens) {
    Found |= any_of(Tokens, [&](const RawToken &T) { return T.Text == Name; });
  });
  return Found;
}

class Survey {
public:
  OtherUse useOf(StringRef Kernel, const std::string &Home, StringRef Root) {
    if (!IsTooLarge && Clock::now() > Taken + Freshness)
      refresh(Root);
    if (IsTooLarge)
      return {.Assumption = "no other file launches it"};
    auto [Known, IsNew] = Answers.try_emplace({Kernel.str(), Home});
    if (IsNew)
      Known->second = search(Kernel, Home, Root);
    return Known->second;
  }

private:
  struct Source {
    FileStamp Stamp;
    /// Empty if it shows no sign of kernels.
    std::string Text;
  };

  void refresh(StringRef Root) {
    SourceTree Tree({});
    ArrayRef<std::string> Files = Tree.projectFiles(Root);
    IsTooLarge = Files.size() > MaxFiles || !Tree.isListedWhole(Root);
    std::map<std::string, Source> Before = std::exchange(Sources, {});
    for (const std::string &File : Files) {
      if (IsTooLarge || kindOf(File) == FileKind::Other)
        continue;
      Source &Now = Sources[File];
      Now.Stamp = stampOf(File);
      if (auto Old = Before.find(File);
          Old != Before.end() && Old->second.Stamp == Now.Stamp) {
        Now = std::move(Old->second);
        continue;
      }
      Answers.clear();
      if (std::optional<std::string> Read = expectedToOptional(readText(File)))
        if (StringRef Text = *Read;
            mayHoldLaunch(Text) || any_of(KernelSigns, [&](StringRef Sign) {
              return Text.contains(Sign);
            }))
          Now.Text = Text;
    }
    if (Sources.size() != Before.size())
      Answers.clear();
    Taken = Clock::now();
  }

  OtherUse search(StringRef Kernel, const std::string &Home, StringRef Root) {
    SourceTree Tree({});
    IncludeGraph Graph(Tree, {});
    OtherUse Use;
    for (const auto &[File, Read] : Sources) {
      if (!StringRef(Read.Text).contains(Kernel) ||
          canonicalPath(File) == Home || !names(Read.Text, Kernel) ||
          Graph.hasNamesake(File, Kernel, Home))
        continue;
      if (Graph.scan(File).Launched.contains(Kernel.str()))
        return {.IsCertain = true};
      Use.Assumption =
          ("'" + relativeTo(File, Root) + "' does not launch it").str();
    }
    return Use;
  }

  Clock::time_point Taken = Clock::time_point::min();
  bool IsTooLarge = false;
  std::map<std::string, Source> Sources;
  std::map<std::pair<std::string, std::string>, OtherUse> Answers;
};

} // namespace

OtherUse otherUseOf(StringRef Kernel, const std::string &Home) {
  static std::mutex Lock;
  static auto *const ByRoot = new std::map<std::string, Survey>;
  std::lock_guard Guard(Lock);
  std::string Root = SourceTree({}).projectRoot(Home);
  return (*ByRoot)[Root].useOf(Kernel, Home, Root);
}

} // namespace cudalint
