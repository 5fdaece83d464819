#include "tool/report/Report.h"
#include "tool/report/CrossUnitFixes.h"
#include "tool/report/Wording.h"
#include "tool/run/Coverage.h"

using namespace llvm;

namespace cudalint {
namespace {

class Merger {
public:
  Merger(ArrayRef<LintedUnit> Units, SourceTree &Tree, IncludeGraph &Graph)
      : WithWitnesses(Units),
        Units(Units.take_until(std::mem_fn(&LintedUnit::IsWitness))),
        Tree(Tree), Graph(Graph) {}

  Report run() {
    mergeKernels();
    mergeUnseenKernels();
    mergeHostGaps();
    mergeFindings();
    countTwins();
    mergeFiles();
    sort(Merged.KernelGaps);
    return std::move(Merged);
  }

private:
  struct Definition {
    Provenance From = Provenance::Deferred;
    std::map<std::string, KernelResult> Instantiations;
  };

  bool isWanted(const LintedUnit &U, const Place &Where) {
    return U.Input.covers(Where.File) && Tree.isReported(Where.File);
  }

  static void add(Definition &D, const KernelResult &K) {
    if (K.From > D.From)
      return;
    if (K.From < std::exchange(D.From, K.From))
      D.Instantiations.clear();
    KernelResult &Kept = D.Instantiations.try_emplace(K.Name, K).first->second;
    if (K.Problem.empty())
      Kept.Problem.clear();
    for (const AccessTable &Table : K.Tables)
      if (none_of(Kept.Tables, [&](const AccessTable &Other) {
            return Other.Shape == Table.Shape && Other.Launch == Table.Launch;
          }))
        Kept.Tables.push_back(Table);
  }

  void mergeKernels() {
    for (const LintedUnit &U : Units)
      for (const KernelResult &K : U.Result.Kernels)
        if (isWanted(U, K.Id.Where))
          add(Definitions[K.Id], K);
    for (const auto &[Id, D] : Definitions) {
      bool IsWhole = true;
      for (const KernelResult &K : make_second_range(D.Instantiations)) {
        if (K.Problem.empty())
          Merged.Kernels.push_back(K);
        else if (std::exchange(IsWhole, false))
          Merged.KernelGaps.push_back({Id.Where, K.Name, K.Problem});
      }
      Merged.AnalysedKernels += IsWhole;
    }
  }

  bool wasSeen(const UnseenKernel &Unseen) const {
    const std::string &File = Unseen.Id.Where.File;
    for (auto It = Definitions.lower_bound({.Where = {.File = File}});
         It != Definitions.end() && It->first.Where.File == File; ++It)
      if (isSameKernel(It->second.Instantiations.begin()->second, Unseen))
        return true;
    return false;
  }

  void mergeUnseenKernels() {
    std::map<KernelId, bool> IsInactive;
    for (const LintedUnit &U : Units)
      for (const UnseenKernel &K : U.Result.UnseenKernels)
        if (isWanted(U, K.Id.Where) && !wasSeen(K))
          IsInactive.try_emplace(K.Id, true).first->second &= K.IsInactive;
    for (const auto &[Id, Inactive] : IsInactive) {
      if (Inactive)
        Merged.InactiveKernels.push_back(Id);
      else
        Merged.KernelGaps.push_back(
            {Id.Where, Id.Name,
             "errors kept its definition from being parsed"});
    }
  }

  /// A function in a header is a gap only if every unit that read it failed.
  void mergeHostGaps() {
    std::map<Place, Gap> Gaps;
    for (const LintedUnit &U : Units)
      for (const Gap &G : U.Result.DamagedFunctions)
        if (isWanted(U, G.Where))
          Gaps.try_emplace(G.Where, G);
    for (const Gap &G : make_second_range(Gaps))
      if (none_of(Units, [&](const LintedUnit &U) {
            return U.Input.File != G.Where.File && U.reads(G.Where.File) &&
                   U.Result.Errors == 0;
          }))
        Merged.HostGaps.push_back(G);
  }

  /// Whether a better instantiation of the finding's kernel exists elsewhere.
  bool isSuperseded(const FindingResult &F, const LintedUnit &U) const {
    auto Best = Definitions.find(F.Kernel);
    return Best != Definitions.end() &&
           any_of(U.Result.Kernels, [&](const KernelResult &K) {
             return K.Id == F.Kernel && K.From > Best->second.From;
           });
  }

  void mergeFindings() {
    // A header's finding is reported as the first unit words it.
    std::map<std::pair<Place, std::string>, std::vector<ReportedFinding>> At;
    for (auto [Index, U] : enumerate(Units)) {
      for (const FindingResult &F : U.Result.Findings)
        if (isWanted(U, F.Where) && !isSuperseded(F, U))
          At[{F.Where, F.Check}].push_back({F, Index});
      for (const Remark &Warning : U.Result.Warnings)
        if (isWanted(U, Warning.Where))
          Merged.Warnings.insert(Warning);
    }
    for (auto [Index, U] : drop_begin(enumerate(WithWitnesses), Units.size()))
      for (const FindingResult &F : U.Result.Findings)
        if (auto Same = At.find({F.Where, F.Check}); Same != At.end())
          Same->second.push_back({F, Index});
    CrossUnitFixes Guard(WithWitnesses, Tree, Graph);
    for (const std::vector<ReportedFinding> &Same : make_second_range(At)) {
      std::set<StringRef> Messages;
      for (const ReportedFinding &F : Same) {
        if (F.Unit != Same.front().Unit || !Messages.insert(F.Message).second)
          continue;
        ReportedFinding &Kept = Merged.Findings.emplace_back(F);
        for (const ReportedFinding &Other : Same)
          for (const Site &S : Other.Sites)
            if (Other.Unit != F.Unit && Other.Unit < Units.size() &&
                !is_contained(Kept.Sites, S))
              Kept.Sites.push_back(S);
        Guard.refuseUnsound(Kept, Same);
      }
    }
  }

  void countTwins() {
    using Name = std::tuple<StringRef, StringRef, StringRef, StringRef>;
    std::map<Name, std::map<unsigned, std::vector<Site *>>> Alike;
    for (ReportedFinding &F : Merged.Findings)
      for (Site &S : F.Sites)
        Alike[{S.File, F.Check, S.Function, S.Code}][S.Offset].push_back(&S);
    for (const auto &ByOffset : make_second_range(Alike))
      for (const auto [Earlier, Here] : enumerate(make_second_range(ByOffset)))
        for (Site *S : Here)
          S->Twins = Earlier;
  }

  void mergeFiles() {
    std::map<std::string, FileReport> Own, Included;
    for (const LintedUnit &U : Units) {
      const UnitResult &R = U.Result;
      FileStatus Status = !R.Failure.empty() ? FileStatus::Failed
                          : R.Errors || !R.MissingHeaders.empty()
                              ? FileStatus::Recovered
                              : FileStatus::Parsed;
      FileReport New{U.Input.File, Status, describeTrouble(R)};
      if (FileReport &Kept = Own.try_emplace(New.File, New).first->second;
          Status > Kept.Status)
        Kept = New;
      for (const UserFile &File : R.Files) {
        if (!Tree.selected().contains(File.Path) ||
            !U.Input.covers(File.Path) ||
            !(Tree.isNamed(File.Path) || Graph.scan(File.Path).hasCudaCode() ||
              kindOf(File.Path) == FileKind::Cuda))
          continue;
        FileReport Read{File.Path, Status, ""};
        FileReport &Kept = Included.try_emplace(File.Path, Read).first->second;
        Kept.Status = std::min(Kept.Status, Status);
      }
    }
    Own.merge(Included);
    append_range(Merged.Files, make_second_range(Own));
  }

  ArrayRef<LintedUnit> WithWitnesses, Units;
  SourceTree &Tree;
  IncludeGraph &Graph;
  std::map<KernelId, Definition> Definitions;
  Report Merged;
};

} // namespace

size_t Report::countFiles(FileStatus Status) const {
  return count_if(Files,
                  [&](const FileReport &F) { return F.Status == Status; });
}

bool Report::isComplete() const {
  return KernelGaps.empty() && HostGaps.empty() &&
         countFiles(FileStatus::Failed) == 0;
}

Report mergeResults(ArrayRef<LintedUnit> Units, SourceTree &Tree,
                    IncludeGraph &Graph) {
  return Merger(Units, Tree, Graph).run();
}

} // namespace cudalint
