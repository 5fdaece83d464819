#include "tool/merge/Summary.h"
#include "tool/merge/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudalint {

std::vector<Trouble> troublesOf(const Report &R) {
  std::vector<Trouble> All;
  for (const FileReport &F : R.Files)
    if (const bool Failed = F.Status == FileStatus::Failed; !F.Trouble.empty())
      All.push_back({{F.File},
                     (Failed ? "failed: " : "recovered: ") + F.Trouble,
                     Failed});
  for (const Gap &G : R.KernelGaps)
    All.push_back(
        {G.Where, "kernel '" + G.Name + "' not analysed: " + G.Reason, true});
  for (const Gap &G : R.HostGaps)
    All.push_back(
        {G.Where, "function '" + G.Name + "' not analysed: " + G.Reason, true});
  for (const Gap &G : R.InactiveKernels)
    All.push_back({G.Where, "kernel '" + G.Name + "' skipped: " + G.Reason,
                   R.IsAllInactive});
  for (const Gap &G : R.InactiveFunctions)
    All.push_back({G.Where, "function '" + G.Name + "' skipped: " + G.Reason});
  for (const Remark &Warning : R.Warnings)
    All.push_back({Warning.Where, Warning.Message});
  return All;
}

void printTroubles(const Report &R, bool OnlyGaps, raw_ostream &Out) {
  for (const Trouble &T : troublesOf(R))
    if (T.LeavesGap || !OnlyGaps)
      Out << logLine(describe(T.Where) + ": " + T.Message);
}

static void add(const FindingResult &F, Tally &To) {
  ++To.Findings;
  const auto Offered = make_filter_range(F.Fixes, [](const FixResult &Fix) {
    return Fix.When == Applies::Always;
  });
  if (!Offered.empty())
    ++(any_of(Offered, std::mem_fn(&FixResult::isSafe)) ? To.Fixable
                                                        : To.FixableUnsafely);
}

Tally tallyAll(const Report &R) {
  Tally All;
  for (const ReportedFinding &F : R.Findings)
    add(F, All);
  return All;
}

std::map<std::string, Tally> tallyByCheck(const Report &R) {
  std::map<std::string, Tally> ByCheck;
  for (const ReportedFinding &F : R.Findings)
    add(F, ByCheck[F.Check]);
  return ByCheck;
}

void printTally(const Report &R, raw_ostream &Out) {
  constexpr const char *Row = "{0,-24}{1,8}{2,10}{3,13}\n";
  if (!R.Findings.empty())
    Out << formatv(Row, "check", "findings", "safe fix", "unsafe only");
  for (const auto &[Check, T] : tallyByCheck(R))
    Out << formatv(Row, Check, T.Findings, T.Fixable, T.FixableUnsafely);
}

static void printBaseline(const BaselineUse &Use, raw_ostream &Out) {
  Out << " The baseline hides " << Use.Hidden;
  if (Use.Stale)
    Out << ", and has " << counted(Use.Stale, "stale entry")
        << " that --write-baseline would drop";
  Out << '.';
}

static void printFixable(const Report &R, raw_ostream &Out) {
  const auto [Findings, Safe, Unsafe] = tallyAll(R);
  if (Safe && Unsafe)
    Out << " Fixable: " << Safe << " with --fix, and " << Unsafe
        << " more with --unsafe-fixes.";
  else if (Safe)
    Out << " Fixable: " << Safe << " with --fix.";
  else if (Unsafe)
    Out << " Fixable: " << Unsafe << " with --fix --unsafe-fixes.";
}

static void printGaps(const Report &R, raw_ostream &Out) {
  std::vector<std::string> Parts;
  auto Add = [&](size_t Count, StringRef Noun) {
    if (Count)
      Parts.push_back(counted(Count, Noun));
  };
  Add(R.countFiles(FileStatus::Failed), "file");
  Add(R.KernelGaps.size(), "kernel");
  Add(R.HostGaps.size(), "host function");
  if (!Parts.empty())
    Out << " Not analysed: " << join(Parts, ", ") << '.';
  Parts.clear();
  Add(R.InactiveKernels.size(), "kernel");
  Add(R.InactiveFunctions.size(), "host function");
  if (!Parts.empty())
    Out << " Skipped " << join(Parts, " and ") << " in inactive #if branches.";
  if (R.UnpredictedAccesses)
    Out << " Not predicted: " << R.UnpredictedAccesses << " of " << R.Accesses
        << " global accesses (see --explain).";
  if (R.IsAllInactive)
    Out << " No kernel was analysed; give the build's macros with '-p DIR' or "
           "'-- -DNAME'.";
}

void printSummary(const Report &R, raw_ostream &Out) {
  if (R.Fixed)
    Out << "Applied " << counted(*R.Fixed, "fix") << ". ";
  const std::string Noun = R.Accepted ? "new finding" : "finding";
  Out << (R.Findings.empty() ? "No " + Noun + "s"
                             : counted(R.Findings.size(), Noun))
      << (R.Fixed ? " left" : "") << " in "
      << counted(R.AnalysedKernels, "kernel") << " ("
      << counted(R.Files.size(), "file") << ").";
  printFixable(R, Out);
  if (R.Accepted)
    printBaseline(*R.Accepted, Out);
  printGaps(R, Out);
  if (const size_t Low = count_if(R.Findings, [](const ReportedFinding &F) {
        return F.Matters == Impact::Low;
      }))
    Out << " Low impact: " << Low << '.';
  Out << '\n';
}

} // namespace cudalint
