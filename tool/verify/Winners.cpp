#include "tool/verify/Winners.h"
#include "tool/verify/Bundle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudalint {

/// Among fixes that are this close to the fastest, the smallest wins.
static constexpr double SameSpeed = 1.05;

/// About how many lines a fix writes.
static size_t linesOf(const FixResult &Fix) {
  size_t Lines = 0;
  for (const FileEdit &Edit : Fix.Edits)
    Lines += std::max<size_t>(StringRef(Edit.Text).count('\n'), 1);
  return Lines;
}

/// Fixes compete for a kernel, except that each pitch fix mends a bug of its
/// own.
static std::pair<std::string, std::string> kernelOf(const FindingResult &F) {
  const bool Corrects = !F.Fixes.empty() && !F.Fixes.front().Padded.empty();
  return {F.Kernel.Where.File, F.Instantiation + (Corrects ? F.Message : "")};
}

static std::string whyNoWinner(const Verdict *Said, const FixResult &Fix) {
  if (!Said)
    return "it was not among the verified fixes";
  if (!Said->Passed)
    return Said->Result + (Said->Reason.empty() ? "" : ": " + Said->Reason);
  if (!Said->wins() && Fix.Padded.empty())
    return formatv("{0}, but {1} ({2:F2}×)", Said->Result, Said->Change,
                   Said->Ratio);
  return "";
}

static std::string lostTo(const FixResult &Winner, const FixResult &Fix) {
  if (Winner.Rewrite == Fix.Rewrite)
    return "its other form is taken: " + Winner.Title;
  return "'" + Winner.Rewrite + "' is taken for this kernel";
}

Winners::Winners(const Report &R, const Verdicts &Measured,
                 function_ref<std::string(const FixResult &)> Refusal) {
  using Entry = std::pair<const FixResult *, const Verdict *>;
  std::map<std::pair<std::string, std::string>, std::vector<Entry>> Passed;
  for (const ReportedFinding &F : R.Findings)
    for (const FixResult &Fix : F.Fixes)
      if (const Verdict *Said = Measured.of(F, Fix);
          whyNoWinner(Said, Fix).empty() && Refusal(Fix).empty())
        Passed[kernelOf(F)].emplace_back(&Fix, Said);
  std::map<std::pair<std::string, std::string>, const Verdict *> Best;
  for (const auto &[Kernel, Entries] : Passed) {
    double Fastest = 0;
    for (const Verdict *Said : make_second_range(Entries))
      Fastest = std::max(Fastest, Said->Ratio);
    const auto Order = [&](const Entry &Each) {
      return std::pair(Each.second->Ratio * SameSpeed < Fastest,
                       linesOf(*Each.first));
    };
    const auto [Fix, Said] =
        *min_element(Entries, [&](const Entry &A, const Entry &B) {
          return Order(A) < Order(B);
        });
    Best[Kernel] = Said;
    ByKernel[Kernel] = *Fix;
  }

  std::set<std::string> Listed;
  for (const ReportedFinding &F : R.Findings)
    for (const FixResult &Fix : F.Fixes) {
      if (F.Harness.empty() && Refusal(Fix).empty() && !contain(F, Fix))
        Decisions.push_back(
            {F.Where,
             "fix '" + Fix.Rewrite +
                 "' left: it cannot be run, so fix it without --verify"});
      if (F.Harness.empty() || !Listed.insert(candidateId(F, Fix)).second)
        continue;
      const Verdict *Said = Measured.of(F, Fix);
      std::string Reason = whyNoWinner(Said, Fix);
      if (Reason.empty())
        Reason = Refusal(Fix);
      if (Reason.empty() && Said != Best[kernelOf(F)])
        Reason = lostTo(ByKernel[kernelOf(F)], Fix);
      std::string Outcome = "left: " + Reason;
      if (Reason.empty() && Fix.Padded.empty())
        Outcome = formatv("taken: {0}, and {1:F2}× as fast", Said->Result,
                          Said->Ratio);
      else if (Reason.empty())
        Outcome = "taken: on padded rows it gives what the original gives on "
                  "packed ones";
      Decisions.push_back({F.Where, "fix '" + Fix.Rewrite + "' " + Outcome});
    }
}

bool Winners::contain(const FindingResult &Finding,
                      const FixResult &Fix) const {
  const auto Winner = ByKernel.find(kernelOf(Finding));
  return Winner != ByKernel.end() && Winner->second.Rewrite == Fix.Rewrite &&
         Winner->second.Title == Fix.Title &&
         all_of(Fix.Edits, [&](const FileEdit &Edit) {
           return any_of(Winner->second.Edits, [&](const FileEdit &Verified) {
             return Verified.File == Edit.File && Verified.Text == Edit.Text;
           });
         });
}

} // namespace cudalint
