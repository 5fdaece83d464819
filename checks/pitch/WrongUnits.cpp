#include "checks/analysis/ast/Source.h"
#include "checks/pitch/PitchChecks.h"
#include "checks/pitch/PitchRepairs.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

static std::string describe(const WrongUnit &Fault) {
  const StringRef Callee = apiNameOf(Fault.Call->getDirectCallee());
  if (Fault.Needs == WrongUnit::NeedsBytes)
    return formatv(
        "'{0}' takes its {1} in bytes, but this counts {2}-byte elements",
        Callee, Fault.Role, Fault.ElementSize);
  if (Fault.Role == "pitch")
    return formatv("the pitch for '{0}' is in bytes already, but is multiplied "
                   "by the element size",
                   Callee);
  return formatv("'{0}' takes its {1} in {2}, but this counts bytes", Callee,
                 Fault.Role,
                 Fault.Needs == WrongUnit::NeedsRows ? "rows" : "elements");
}

static const ApiCall *callAt(const WrongUnit &Fault, const HostTrace &Host) {
  for (const ApiCall &Call : Host.Calls)
    if (Call.Site == Fault.Call && Call.Path == Fault.Path)
      return &Call;
  return nullptr;
}

static void reportCalls(Program &P, PitchFindings &Findings) {
  PitchRepairs &Repairs = P.memo<PitchRepairs>();
  for (const WrongUnit &Fault : Repairs.Units) {
    const Expr *Site = Fault.Given.Source ? Fault.Given.Source : Fault.Call;
    Finding *New = Findings.add(Site, Fault.Path, describe(Fault));
    if (!New)
      continue;
    if (Fault.Buffer) {
      BufferNames Names(P, Fault.Path, {}, callAt(Fault, P.host()));
      Findings.noteAllocation(*New, *Fault.Buffer, Names);
    }
    Findings.noteWay(*New, Fault.Path, {});
    if (!Fault.Call->getSourceRange().fullyContains(Site->getSourceRange()))
      Findings.note(*New, Fault.Call, "it is passed here");
    if (Fault.Witness)
      Findings.note(*New, Fault.Witness, "rows are taken to be longer here");
    New->offer([&] { return Repairs.of(&Fault); });
  }
}

static std::string describeStep(StringRef Buffer, int64_t Divisor,
                                QualType Element, Program &P) {
  const std::string Unit =
      Divisor == 1 ? "bytes" : formatv("{0}-byte elements", Divisor).str();
  return formatv(
      "the pitch of {0} counts {1} here, but is added to a pointer to '{2}'",
      Buffer, Unit, textOf(Element, P.context()));
}

static std::string describe(const WrongStep &Fault, StringRef Buffer,
                            Program &P) {
  if (Fault.Inexact)
    return formatv(
        "the pitch of {0} is divided by {1}, which need not divide it", Buffer,
        Fault.Divisor);
  return describeStep(Buffer, Fault.Divisor, Fault.Taken->Element, P);
}

static void reportSteps(Program &P, PitchFindings &Findings) {
  PitchRepairs &Repairs = P.memo<PitchRepairs>();
  for (const WrongStep &Fault : Repairs.Steps) {
    const Step &Taken = *Fault.Taken;
    BufferNames Names(P, Taken.Path, Fault.Where, nullptr, &Taken);
    Finding *New =
        Findings.add(Fault.Inexact ? Fault.Inexact : Taken.Site, Taken.Path,
                     describe(Fault, Names(*Fault.Buffer), P));
    if (!New)
      continue;
    Findings.noteAllocation(*New, *Fault.Buffer, Names);
    Findings.noteWay(*New, Taken.Path, Fault.Where);
    if (Fault.Inexact)
      Findings.note(*New, Taken.Site, "the quotient is used as a stride here");
    New->offer([&] { return Repairs.of(&Fault); });
  }
}

static void reportPitchedSteps(Program &P, PitchFindings &Findings) {
  for (const WrongPitchedStep &Fault : findWrongPitchedSteps(P))
    if (Finding *New =
            Findings.add(Fault.Site, Fault.Path,
                         describeStep("'" + Fault.Name + "'", Fault.Divisor,
                                      Fault.Element, P)))
      Findings.noteWay(*New, Fault.Path, Fault.Where);
}

static void reportColumns(Program &P, PitchFindings &Findings) {
  for (const auto &[Subject, Made] : findUnscaledColumns(P))
    if (Finding *New = Findings.add(
            Made->Site, Made->Path,
            formatv("the column is added in bytes, but this accesses {0} bytes "
                    "as '{1}': add it after the cast",
                    Made->Size, textOf(Made->Type, P.context())),
            /*Alone=*/false))
      Findings.noteWay(*New, Made->Path, {Subject});
}

static void reportNarrowReceivers(Program &P, PitchFindings &Findings) {
  const Layouts &Types = P.arena().Types;
  for (const Allocation &Made : P.host().Allocations) {
    const auto *Call = cast<CallExpr>(Made.Site);
    if (!Made.Pitch || Call->getNumArgs() < 4 || !isSound(Made.Path, P.index()))
      continue;
    const Expr *Receiver = Call->getArg(1)->IgnoreParenCasts();
    const QualType Type = Receiver->getType()->getPointeeType();
    const int64_t Wanted = Types.sizeOf(P.context().getSizeType());
    if (!Type.isNull() && Type->isIntegerType() && Types.sizeOf(Type) < Wanted)
      Findings.add(Receiver, Made.Path,
                   formatv("the pitch is written as {0} bytes, over a "
                           "{1}-byte '{2}' and what lies next to it",
                           Wanted, Types.sizeOf(Type),
                           textOf(Type, P.context())));
  }
}

std::vector<Finding> checkPitchUnits(Program &P, OptionLookup /*Option*/) {
  PitchFindings Findings(P);
  reportCalls(P, Findings);
  reportSteps(P, Findings);
  reportPitchedSteps(P, Findings);
  reportColumns(P, Findings);
  reportNarrowReceivers(P, Findings);
  return Findings.take();
}

} // namespace cudalint
