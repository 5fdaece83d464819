#include "tool/lint/Page.h"
#include "tool/output/Formats.h"
#include "tool/support/OutputFile.h"

using namespace llvm;

namespace cudalint {

/// A fix may keep the old access as its slow path, so this takes the densest.
static const LanePattern *findTwin(const ReportedFinding &F,
                                   ArrayRef<const KernelResult *> Namesakes) {
  const auto Density = [](const LanePattern &Lanes) {
    std::set<int64_t> Sectors;
    for (const int64_t Address : Lanes.Addresses)
      Sectors.insert(Address / 32);
    return static_cast<double>(Lanes.Width * std::ssize(Lanes.Addresses)) /
           static_cast<double>(Sectors.size());
  };
  const LanePattern *Best = &F.Lanes;
  for (const KernelResult *K : Namesakes)
    if (K->Id.Where.File == F.Kernel.Where.File)
      for (const LanePattern &Each : K->Patterns)
        if (Each.Buffer == F.Lanes.Buffer && Each.Writes == F.Lanes.Writes &&
            !Each.Addresses.empty() && Density(Each) > Density(*Best))
          Best = &Each;
  return Best == &F.Lanes ? nullptr : Best;
}

Error writePage(StringRef File, Report Ranked, const Verdicts &Measured,
                Fixer Trial) {
  const Winners Best(Ranked, Measured,
                     [](const FixResult &) { return std::string(); });
  std::map<KernelId, const FixResult *> Shown;
  for (const ReportedFinding &F : Ranked.Findings)
    for (const FixResult &Fix : F.Fixes)
      if (!F.Lanes.Addresses.empty() &&
          (!Shown.contains(F.Kernel) || Best.contain(F, Fix)))
        Shown[F.Kernel] = &Fix;
  Expected<Report> After =
      Trial.run([&](const ReportedFinding &F, const FixResult &Fix) {
        return Shown.contains(F.Kernel) && Shown[F.Kernel]->Edits == Fix.Edits;
      });
  if (!After)
    return After.takeError();
  StringMap<std::vector<const KernelResult *>> ByName;
  for (const KernelResult &K : After->Kernels)
    ByName[K.Name].push_back(&K);
  for (ReportedFinding &F : Ranked.Findings)
    if (const LanePattern *Twin =
            Shown.contains(F.Kernel) && !F.Lanes.Addresses.empty()
                ? findTwin(F, ByName[F.Instantiation])
                : nullptr)
      F.Fixed = {Shown[F.Kernel]->Rewrite, *Twin};
  return writeWhole(File, htmlPage(Ranked, Measured));
}

} // namespace cudalint
