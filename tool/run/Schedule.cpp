#include "tool/run/Schedule.h"
#include "tool/run/LinkedRun.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint {
namespace {

class Scheduler {
public:
  Scheduler(SourceTree &Tree, IncludeGraph &Graph, UnitFinder &Finder,
            Configuration &Config, const LintSettings &Settings)
      : Tree(Tree), Graph(Graph), Finder(Finder), Config(Config),
        Linked(Tree, Finder, Settings) {}

  Expected<std::vector<LintedUnit>> run() {
    for (const std::string &File : Tree.selected())
      if (Tree.isNamed(File) || Finder.hasCudaCode(File))
        Unread.insert(File);
    if (Error Failure = lint(mainFiles()))
      return Failure;
    if (Error Failure = lint(includers()))
      return Failure;
    while (!Unread.empty())
      if (Error Failure = lint(outermostUnread()))
        return Failure;
    guessDeferredTemplates();
    Linked.settle(Done);
    return std::move(Done);
  }

private:
  std::vector<Unit> mainFiles() {
    std::vector<Unit> Units;
    for (const std::string &File : Unread)
      if (Finder.isMainFile(File))
        append_range(Units, Finder.unitsOf(File));
    return Units;
  }

  std::vector<Unit> includers() {
    std::map<std::string, std::set<std::string>> Wanted;
    for (const std::string &File : Unread) {
      std::vector<std::string> Mains = Finder.mainFilesIncluding(File);
      erase_if(Mains, [&](auto &Main) { return Parsed.contains(Main); });
      if (!Mains.empty())
        Wanted[Mains.front()].insert(File);
    }
    std::vector<Unit> Units;
    for (auto &[Main, Files] : Wanted) {
      Units.push_back(Finder.unitsOf(Main).front());
      Units.back().OnlyFor = std::move(Files);
    }
    return Units;
  }

  /// The unread files that no other unread file may include.
  std::vector<Unit> outermostUnread() {
    std::vector<Unit> All, Outermost;
    for (const std::string &File : Unread)
      All.push_back(Finder.unitsOf(File).front());
    for (const Unit &U : All)
      if (none_of(All, [&](const Unit &Other) {
            return Other.MayRead.contains(U.File) &&
                   !U.MayRead.contains(Other.File);
          }))
        Outermost.push_back(U);
    return Outermost.empty() ? All : Outermost;
  }

  /// Guessing is slow, and one of a header's units has often no need of it.
  static void deferSharedHeaders(std::vector<Unit> &Units) {
    StringMap<unsigned> Readers;
    for (const Unit &U : Units)
      for (const std::string &File : U.MayRead)
        ++Readers[File];
    for (Unit &U : Units)
      for (const std::string &File : U.MayRead)
        if (Readers[File] > 1 && File != U.File)
          U.NoGuessesIn.insert(File);
  }

  Error configureHeaders(LintedUnit &U) {
    std::set<std::string> Files = U.Input.MayRead;
    for (const UserFile &File : U.Result.Files)
      Files.insert(File.Path);
    for (const std::string &File : Files) {
      if (!Tree.isReported(File))
        continue;
      Expected<CheckSettings> Own = Config.forFile(File);
      if (!Own)
        return Own.takeError();
      if (*Own != U.Checks)
        U.Checks.OfHeaders.try_emplace(File, std::move(*Own));
    }
    return Error::success();
  }

  /// Names each flag once, with the first file that has it.
  void noteDroppedFlags(const std::string &File) {
    std::vector<std::string> New;
    for (const std::string &Flag : Finder.droppedFlags(File))
      if (DroppedFlags.insert(Flag).second)
        New.push_back(Flag);
    if (!New.empty())
      Tree.Notices.emplace(File, "dropped '" + join(New, "', '") +
                                     "' from its flags, and from any others");
  }

  Error lint(std::vector<Unit> Units) {
    deferSharedHeaders(Units);
    size_t First = Done.size();
    for (Unit &U : Units) {
      Expected<CheckSettings> Checks = Config.forFile(U.File);
      if (!Checks)
        return Checks.takeError();
      noteDroppedFlags(U.File);
      Finder.noteBuildMacros(U.File);
      Done.push_back({std::move(U), {std::move(*Checks)}, {}});
      if (Error Failure = configureHeaders(Done.back()))
        return Failure;
    }
    std::vector<LintedUnit *> Batch;
    append_range(Batch, make_pointer_range(drop_begin(Done, First)));
    while (!Batch.empty()) {
      Linked.lint(Batch);
      // Only a parse shows the headers whose names macros spell, and the names
      // that only the build defines.
      for (LintedUnit *U : std::exchange(Batch, {})) {
        const size_t Configured = U->Checks.OfHeaders.size();
        const bool Found =
            Finder.findMissing(U->Input, U->Result.MissingHeaders) ||
            Finder.defineUnknown(U->Input, U->Result.UnknownName);
        if (Error Failure = configureHeaders(*U))
          return Failure;
        if (Found || U->Checks.OfHeaders.size() != Configured)
          Batch.push_back(U);
      }
    }
    for (const LintedUnit &U : drop_begin(Done, First))
      markRead(U);
    // An includer that did not deliver is not what the user asked about.
    erase_if(Done, [&](const LintedUnit &U) {
      return !U.Input.OnlyFor.empty() &&
             none_of(U.Input.OnlyFor,
                     [&](auto &File) { return U.reads(File); });
    });
    return Error::success();
  }

  void markRead(const LintedUnit &U) {
    Parsed.insert(U.Input.File);
    if (U.Input.OnlyFor.empty())
      Unread.erase(U.Input.File);
    for (const UserFile &File : U.Result.Files)
      if (U.Input.covers(File.Path) && (U.Input.Lang == Language::Cuda ||
                                        !Graph.scan(File.Path).hasCudaSyntax()))
        Unread.erase(File.Path);
  }

  void guessDeferredTemplates() {
    std::set<KernelId> Settled;
    for (const LintedUnit &U : Done)
      for (const KernelResult &K : U.Result.Kernels)
        if (K.From != Provenance::Deferred && U.Input.covers(K.Id.Where.File))
          Settled.insert(K.Id);
    std::vector<LintedUnit *> Batch;
    for (LintedUnit &U : Done) {
      bool Again = false;
      for (const KernelResult &K : U.Result.Kernels) {
        const std::string &File = K.Id.Where.File;
        if (U.Input.covers(File) && Tree.isReported(File) &&
            Settled.insert(K.Id).second)
          Again |= U.Input.NoGuessesIn.erase(File) != 0;
      }
      if (Again)
        Batch.push_back(&U);
    }
    Linked.lint(Batch);
  }

  SourceTree &Tree;
  IncludeGraph &Graph;
  UnitFinder &Finder;
  Configuration &Config;
  LinkedRun Linked;
  std::set<std::string> Unread, Parsed, DroppedFlags;
  std::vector<LintedUnit> Done;
};

} // namespace

Expected<std::vector<LintedUnit>>
lintSelection(SourceTree &Tree, IncludeGraph &Graph, UnitFinder &Finder,
              Configuration &Config, const LintSettings &Settings) {
  return Scheduler(Tree, Graph, Finder, Config, Settings).run();
}

} // namespace cudalint
