#include "tool/merge/Report.h"
#include "tool/merge/CrossUnitFixes.h"
#include "tool/merge/Wording.h"
#include "tool/support/InputFile.h"
#include "tool/worker/Coverage.h"

using namespace llvm;

namespace cudalint {
namespace {

Place placeIn(const std::string &File, unsigned Offset) {
  const std::string Text = expectedToOptional(readBytes(File)).value_or("");
  const StringRef Before = StringRef(Text).take_front(Offset);
  return {File, unsigned(Before.count('\n') + 1),
          unsigned(Before.size() - Before.rfind('\n')), Offset};
}

void keepGravest(std::map<Place, UnseenCode> &All, const UnseenCode &Code) {
  UnseenCode &Kept = All.try_emplace(Code.Id.Where, Code).first->second;
  if (Code.Why < Kept.Why)
    Kept = Code;
}

class Merger {
public:
  Merger(ArrayRef<LintedUnit> Units, SourceTree &Tree, IncludeGraph &Graph)
      : AllUnits(Units),
        Units(Units.take_until(std::mem_fn(&LintedUnit::IsExtraIncluder))),
        Tree(Tree), Graph(Graph) {}

  Report run() {
    mergeKernels();
    mergeUnseenKernels();
    mergeCallables();
    mergeHostGaps();
    mergeFindings();
    countTwins();
    mergeFiles();
    for (const auto &[Path, Message] : Tree.Notices)
      Merged.Warnings.insert({{Path}, Message});
    sort(Merged.KernelGaps);
    return std::move(Merged);
  }

private:
  struct Definition {
    Provenance From = Provenance::Deferred;
    std::map<std::pair<std::vector<Place>, std::string>, KernelResult>
        Instantiations;
  };

  bool isWanted(const LintedUnit &U, const Place &Where) {
    return U.Input.covers(Where.File) && Tree.isReported(Where.File);
  }

  static void add(Definition &D, const KernelResult &K) {
    if (K.From > D.From)
      return;
    if (K.From < std::exchange(D.From, K.From))
      D.Instantiations.clear();
    KernelResult &Kept =
        D.Instantiations.try_emplace({K.Lambdas, K.Name}, K).first->second;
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
      std::set<std::vector<Place>> Counted;
      for (const KernelResult &K : make_second_range(D.Instantiations)) {
        if (Counted.insert(K.Lambdas).second) {
          Merged.Accesses += K.Accesses;
          Merged.UnpredictedAccesses += K.Unpredicted;
        }
        if (K.Problem.empty())
          Merged.Kernels.push_back(K);
        else if (std::exchange(IsWhole, false))
          Merged.KernelGaps.push_back({Id.Where, K.Name, K.Problem});
      }
      Merged.AnalysedKernels += IsWhole;
    }
  }

  bool wasSeen(const UnseenCode &Unseen) const {
    const std::string &File = Unseen.Id.Where.File;
    for (auto It = Definitions.lower_bound({.Where = {.File = File}});
         It != Definitions.end() && It->first.Where.File == File; ++It)
      if (isSameKernel(It->second.Instantiations.begin()->second, Unseen))
        return true;
    return false;
  }

  /// Adds the kernels of the headers that only inactive branches include.
  void addUnreadHeaders(std::map<Place, UnseenCode> &Unseen) {
    StringSet<> Done;
    for (const LintedUnit &U : Units)
      for (const UserFile &File : U.Result.Files)
        Done.insert(File.Path);
    for (const LintedUnit &U : Units)
      for (const UnseenCode &Code : U.Result.UnseenHeaders)
        for (const std::string &File : U.Input.MayRead) {
          if (Done.contains(File) || headerKey(File) != headerKey(Code.Id.Name))
            continue;
          for (const std::string &Read :
               Graph.follow(File, U.Input.Flags).Files)
            if (isWanted(U, {Read}) && Done.insert(Read).second)
              for (const WrittenKernel &K : Graph.scan(Read).Kernels)
                keepGravest(Unseen, {{placeIn(Read, K.NameOffset), K.Name},
                                     K.BodyOffset,
                                     Code.Why,
                                     Code.Reason});
        }
  }

  void mergeUnseenKernels() {
    std::map<Place, UnseenCode> Unseen;
    for (const LintedUnit &U : Units)
      for (const UnseenCode &K : U.Result.UnseenKernels)
        if (isWanted(U, K.Id.Where) && !wasSeen(K))
          keepGravest(Unseen, K);
    addUnreadHeaders(Unseen);
    for (const auto &[Where, K] : Unseen) {
      (K.Why == Absence::Lost ? Merged.KernelGaps : Merged.InactiveKernels)
          .push_back({Where, K.Id.Name, K.Reason});
      Merged.IsAllInactive |=
          Definitions.empty() && K.Why == Absence::UnderMacro;
    }
  }

  /// A library's functor that nothing uses matters only if it was asked about.
  void mergeCallables() {
    std::set<Place> Settled;
    for (const LintedUnit &U : Units)
      for (const Callable &C : U.Result.Callables)
        if (C.IsReachedByKernel)
          Settled.insert(C.Id.Where);
    for (const LintedUnit &U : Units)
      for (const Callable &C : U.Result.Callables)
        if (isWanted(U, C.Id.Where) &&
            (C.IsUsed || Tree.selected().contains(C.Id.Where.File)) &&
            Settled.insert(C.Id.Where).second)
          Merged.KernelGaps.push_back(
              {C.Id.Where, C.Id.Name,
               formatv("it is a device {0} that no kernel in view calls",
                       C.IsLambda ? "lambda" : "functor")});
  }

  /// Whether a unit had the whole of the host function that is written there.
  static bool deliversWhole(const LintedUnit &U, const Place &Where) {
    const auto IsHere = [&](const Place &Other) {
      return Other.File == Where.File && Other.Line == Where.Line;
    };
    return U.reads(Where.File) &&
           none_of(U.Result.DamagedFunctions,
                   [&](const Gap &G) { return IsHere(G.Where); }) &&
           none_of(U.Result.UnseenFunctions,
                   [&](const UnseenCode &F) { return IsHere(F.Id.Where); });
  }

  /// A function in a header is a gap only if every unit that read it failed.
  void mergeHostGaps() {
    std::map<Place, UnseenCode> Unseen;
    for (const LintedUnit &U : Units) {
      for (const Gap &G : U.Result.DamagedFunctions)
        if (isWanted(U, G.Where))
          keepGravest(Unseen, {.Id = {G.Where, G.Name}, .Reason = G.Reason});
      for (const UnseenCode &F : U.Result.UnseenFunctions)
        if (isWanted(U, F.Id.Where))
          keepGravest(Unseen, F);
    }
    for (const UnseenCode &F : make_second_range(Unseen)) {
      const bool IsLost = F.Why == Absence::Lost;
      if (none_of(Units, [&](const LintedUnit &U) {
            return !(IsLost && U.Input.File == F.Id.Where.File) &&
                   deliversWhole(U, F.Id.Where);
          }))
        (IsLost ? Merged.HostGaps : Merged.InactiveFunctions)
            .push_back({F.Id.Where, F.Id.Name, F.Reason});
    }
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
    for (auto [Index, U] : drop_begin(enumerate(AllUnits), Units.size()))
      for (const FindingResult &F : U.Result.Findings)
        if (auto Same = At.find({F.Where, F.Check}); Same != At.end())
          Same->second.push_back({F, Index});
    CrossUnitFixes Guard(AllUnits, Tree, Graph);
    for (const std::vector<ReportedFinding> &Same : make_second_range(At)) {
      std::set<StringRef> Messages;
      for (const ReportedFinding &F : Same) {
        if (F.UnitIndex != Same.front().UnitIndex ||
            !Messages.insert(F.Message).second)
          continue;
        ReportedFinding &Kept = Merged.Findings.emplace_back(F);
        for (const ReportedFinding &Other : Same) {
          if (Other.UnitIndex == F.UnitIndex || Other.UnitIndex >= Units.size())
            continue;
          Kept.Matters = std::max(Kept.Matters, Other.Matters);
          append_range(Kept.Uses, Other.Uses);
          for (const Site &S : Other.Sites)
            if (!is_contained(Kept.Sites, S))
              Kept.Sites.push_back(S);
        }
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
    for (const auto &[Folder, Why] : Tree.unlisted())
      Own[Folder] = {Folder, FileStatus::Failed, Why};
    Own.merge(Included);
    append_range(Merged.Files, make_second_range(Own));
  }

  ArrayRef<LintedUnit> AllUnits, Units;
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
  return KernelGaps.empty() && HostGaps.empty() && !IsAllInactive &&
         countFiles(FileStatus::Failed) == 0;
}

Report mergeResults(ArrayRef<LintedUnit> Units, SourceTree &Tree,
                    IncludeGraph &Graph) {
  return Merger(Units, Tree, Graph).run();
}

} // namespace cudalint
