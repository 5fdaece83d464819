#include "tool/report/Summary.h"
#include "tool/load/Paths.h"
#include "tool/report/Wording.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint {

void printTroubles(const Report &R, raw_ostream &Out) {
  for (const FileReport &F : R.Files)
    if (!F.Trouble.empty())
      Out << displayPath(F.File)
          << (F.Status == FileStatus::Failed ? ": failed: " : ": recovered: ")
          << F.Trouble << '\n';
  for (const Gap &G : R.KernelGaps)
    Out << describe(G.Where) << ": kernel '" << G.Name
        << "' not analysed: " << G.Reason << '\n';
  for (const Gap &G : R.HostGaps)
    Out << describe(G.Where) << ": function '" << G.Name
        << "' not analysed: " << G.Reason << '\n';
  for (const Remark &Warning : R.Warnings)
    Out << describe(Warning.Where) << ": " << Warning.Message << '\n';
}

static void printFixable(const Report &R, raw_ostream &Out) {
  size_t Safe = 0, Unsafe = 0;
  for (const ReportedFinding &F : R.Findings)
    if (auto Offered = make_filter_range(
            F.Fixes,
            [](const FixResult &Fix) { return Fix.When == Applies::Always; });
        !Offered.empty())
      ++(any_of(Offered, std::mem_fn(&FixResult::isSafe)) ? Safe : Unsafe);
  if (Safe && Unsafe)
    Out << " --fix mends " << Safe << ", and " << Unsafe
        << " more with --unsafe-fixes.";
  else if (Safe)
    Out << " --fix mends " << Safe << '.';
  else if (Unsafe)
    Out << " --fix --unsafe-fixes mends " << Unsafe << '.';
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
  if (!R.InactiveKernels.empty())
    Out << " Skipped " << counted(R.InactiveKernels.size(), "kernel")
        << " in inactive #if branches.";
}

void printSummary(const Report &R, raw_ostream &Out) {
  if (R.Fixed)
    Out << "Applied " << counted(*R.Fixed, "fix") << ". ";
  Out << (R.Findings.empty() ? "No findings"
                             : counted(R.Findings.size(), "finding"))
      << (R.Fixed ? " left" : "") << " in "
      << counted(R.AnalysedKernels, "kernel") << " ("
      << counted(R.Files.size(), "file") << ").";
  printFixable(R, Out);
  printGaps(R, Out);
  Out << '\n';
}

} // namespace cudalint
