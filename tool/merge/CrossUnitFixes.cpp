#include "tool/merge/CrossUnitFixes.h"
#include "tool/load/text/RawTokens.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "tool/worker/Coverage.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cudalint {

static bool offers(const FindingResult &F, const FixResult &Fix) {
  return any_of(F.Fixes,
                [&](const FixResult &Own) { return Own.Edits == Fix.Edits; });
}

CrossUnitFixes::CrossUnitFixes(ArrayRef<LintedUnit> Units, SourceTree &Tree,
                               IncludeGraph &Graph)
    : Units(Units), Tree(Tree), Graph(Graph) {
  for (const LintedUnit &U : Units)
    for (const UserFile &File : U.Result.Files)
      ReadFiles.insert(File.Path);
}

std::optional<std::string>
CrossUnitFixes::unreadLauncher(const ChangedKernel &Kernel) {
  const std::string &Home = Kernel.Id.Where.File;
  if (!Kernel.IsExported && Graph.includersOf(Home).empty())
    return std::nullopt;
  std::string Root = Tree.projectRoot(Home);
  auto [Files, IsNew] = UnreadFiles.try_emplace(Root);
  if (IsNew)
    for (const std::string &File : Tree.projectFiles(Root))
      if (kindOf(File) != FileKind::Other &&
          !ReadFiles.contains(canonicalPath(File)))
        if (auto Text = expectedToOptional(readSource(File));
            Text && mayHoldLaunch(*Text))
          Files->second.push_back(File);

  std::string Name = unqualified(Kernel.Id.Name);
  for (const std::string &File : Files->second)
    if (Graph.scan(File).Launched.contains(Name) &&
        !Graph.hasNamesake(File, Name, Home))
      return File;
  return std::nullopt;
}

bool hasWord(StringRef Text, StringRef Word) {
  return Word.empty() ||
         (Text.contains(Word) &&
          Regex("(^|[^A-Za-z0-9_])" + Regex::escape(Word) + "($|[^A-Za-z0-9_])")
              .match(Text));
}

std::optional<std::string>
findUnreadUser(StringRef Word, ArrayRef<LintedUnit> Readers, SourceTree &Tree) {
  for (const std::string &File :
       Tree.projectFiles(Tree.projectRoot(Readers.front().Input.File)))
    if (kindOf(File) != FileKind::Other &&
        none_of(Readers, [&](const LintedUnit &U) {
          return U.reads(canonicalPath(File));
        }))
      if (const auto Text = expectedToOptional(readSource(File));
          Text && hasWord(*Text, Word))
        return File;
  return std::nullopt;
}

std::string CrossUnitFixes::refusal(const FixResult &Fix,
                                    const ReportedFinding &F,
                                    ArrayRef<ReportedFinding> Same) {
  auto Quoted = [](StringRef File) { return "'" + displayPath(File) + "'"; };
  for (const FileEdit &E : Fix.Edits)
    if (const StringRef Why = Tree.whyNotEditable(E.File); !Why.empty())
      return "it would edit " + Quoted(E.File) + ", which " + Why.str();

  for (auto [Index, U] : enumerate(Units)) {
    if (Index == F.UnitIndex)
      continue;
    bool Reports = false, Agrees = false;
    for (const ReportedFinding &Other : Same) {
      Reports |= Other.UnitIndex == Index;
      Agrees |= Other.UnitIndex == Index && offers(Other, Fix);
    }
    const bool IsAffected =
        Fix.NeedsEveryUnit && U.Input.File != Units[F.UnitIndex].Input.File &&
        any_of(Fix.Edits, [&](const FileEdit &E) { return U.reads(E.File); });
    if ((Reports || IsAffected) && !Agrees)
      return "it does not suit " + Quoted(U.Input.File) +
             ", which compiles this code too";
    for (const ChangedKernel &Changed : Fix.ChangedInterfaces) {
      bool Defines = any_of(U.Result.Kernels, [&](const KernelResult &K) {
        return K.Id == Changed.Id && K.From == Provenance::Source;
      });
      if ((Defines && !Agrees) ||
          (Changed.IsExported &&
           is_contained(U.Result.ExternalKernels, Changed.Id.Name)))
        return Quoted(U.Input.File) + " uses '" + Changed.Id.Name + "' too";
    }
  }
  for (const std::string &Name : Fix.PrivateNames)
    if (const auto File = findUnreadUser(Name, Units[F.UnitIndex], Tree))
      return Quoted(*File) + " may use '" + Name + "' too";
  for (const ChangedKernel &Changed : Fix.ChangedInterfaces) {
    if (std::optional<std::string> File = unreadLauncher(Changed))
      return Quoted(*File) + " uses '" + Changed.Id.Name + "' too";
    if (Changed.IsExported &&
        !Tree.isListedWhole(Tree.projectRoot(Changed.Id.Where.File)))
      return "the project is too large to search for other launches";
  }
  return "";
}

void CrossUnitFixes::refuseUnsound(ReportedFinding &F,
                                   ArrayRef<ReportedFinding> Same) {
  erase_if(F.Fixes, [&](const FixResult &Fix) {
    std::string Reason = refusal(Fix, F, Same);
    if (!Reason.empty())
      F.Refusals.push_back({Fix.Rewrite, Reason});
    return !Reason.empty();
  });
  // Another unit may see more of what the same edits take for granted.
  for (FixResult &Fix : F.Fixes)
    for (const ReportedFinding &Other : Same)
      for (const FixResult &Twin : Other.Fixes)
        if (&Twin != &Fix && Twin.Edits == Fix.Edits)
          Fix.Assumes.add(Twin.Assumes);
}

} // namespace cudalint
