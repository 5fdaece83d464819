#include "checks/pitch/PitchRepairs.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Editor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// The same for every execution and instantiation of a piece of code.
static const void *keyOf(const Expr *Site) {
  return Site->getEndLoc().getPtrEncoding();
}

static const Expr *siteOf(const RowUse &Use) {
  return Use.Call ? Use.Call->Site : Use.Site;
}

static bool isLaunchedElsewhere(LaunchContext Where, Program &Unit) {
  return Where.Subject &&
         llvm::any_of(Unit.launches(*Where.Subject), [](const Launch *From) {
           return isImported(From->Path);
         });
}

static bool involvesOtherFiles(const RowUse *Use, Program &Unit) {
  return isImported(Use->Path) || isLaunchedElsewhere(Use->Where, Unit);
}

static bool involvesOtherFiles(const WrongUnit *Fault, Program & /*Unit*/) {
  return isImported(Fault->Path);
}

static bool involvesOtherFiles(const WrongStep *Fault, Program &Unit) {
  return isImported(Fault->Taken->Path) ||
         isLaunchedElsewhere(Fault->Where, Unit);
}

PitchRepairs::PitchRepairs(Program &Unit)
    : Uses(findRowUses(Unit)), Units(findWrongUnits(Unit, Uses)),
      Steps(findWrongSteps(Unit)), Unit(Unit) {
  for (const RowUse &Use : Uses)
    if (isFaulty(Use, Uses))
      add({&Use, siteOf(Use), Use.Buffer});
    else if (Use.Steps == RowUse::Packed && !Use.Call)
      Groups.unionSets(keyOf(Use.Site), Use.Buffer);
  for (const WrongUnit &Fault : Units) {
    const Allocation *Buffer = Fault.Buffer;
    for (const Allocation &Made : Unit.host().Allocations)
      if (Made.Site == Fault.Call && Made.Path == Fault.Path)
        Buffer = &Made;
    add({&Fault, Fault.Call, Buffer});
  }
  for (const WrongStep &Fault : Steps)
    add({&Fault, Fault.Taken->Site, Fault.Buffer});
}

void PitchRepairs::add(Part New) {
  Groups.insert(keyOf(New.Site));
  if (New.Buffer)
    Groups.unionSets(keyOf(New.Site), New.Buffer);
  Parts.push_back(std::move(New));
}

const void *PitchRepairs::groupOf(const Expr *Site) const {
  return Groups.getLeaderValue(keyOf(Site));
}

RewriteResult PitchRepairs::mendAlone(const Part &One,
                                      std::vector<RowStep> &Rows) {
  if ((One.Buffer && isImported(One.Buffer->Path)) ||
      std::visit([&](auto *Fault) { return involvesOtherFiles(Fault, Unit); },
                 One.Fault)) {
    const auto *const *Use = std::get_if<const RowUse *>(&One.Fault);
    StringRef Rewrite = Use && (*Use)->Call ? PitchCopy : PitchRows;
    if (std::holds_alternative<const WrongUnit *>(One.Fault))
      Rewrite = PitchUnit;
    return Refusal{Rewrite.str(), "another file has a part in the fault"};
  }
  if (const auto *const *Fault = std::get_if<const WrongUnit *>(&One.Fault))
    return correctUnit(Unit, **Fault, Units);
  if (const auto *const *Fault = std::get_if<const WrongStep *>(&One.Fault))
    return stepInBytes(Unit, **Fault, Steps, Rows);
  const RowUse &Use = *std::get<const RowUse *>(One.Fault);
  if (Use.Call && (Use.Steps == RowUse::Packed || Use.Pitch))
    return transferWithPitch(Unit, Use, Uses);
  if (Use.Steps == RowUse::Packed)
    return indexThroughPitch(Unit, Use, Rows);
  return Refusal{PitchRows.str(), "the code is not given the right stride"};
}

static void merge(const Fix &From, Fix &Into, Editor &Edits) {
  Edits.include(From);
  Into.Assumes.add(From.Assumes);
  for (const FunctionDecl *Kernel : From.ChangedInterfaces)
    if (!llvm::is_contained(Into.ChangedInterfaces, Kernel))
      Into.ChangedInterfaces.push_back(Kernel);
}

static Assumptions assumptionsAbout(const Allocation &Buffer) {
  const std::string Name = "'" + Buffer.Address->About->Name + "'";
  Assumptions All = {
      {Assumption::Callers, "assumes that no other file relies on how " + Name +
                                " is laid out now"}};
  if (Buffer.Pitch &&
      (Buffer.Width.Value->constant() || Buffer.Height.Value->constant()))
    All.add(Assumption::Build, "assumes that constants which equal a size of " +
                                   Name + " do so in every build");
  return All;
}

std::string PitchRepairs::refusalFor(const void *Group,
                                     ArrayRef<Part *> Members) {
  for (const Part *Each : Members)
    if (const auto *No = std::get_if<Refusal>(&Each->Own))
      return formatv("the fault on {0} has to be fixed with it, and there {1}",
                     lineOf(Each->Site, Unit.context()), No->Reason);
  const auto IsFixed = [&](const Expr *Site) {
    return any_of(Members,
                  [&](const Part *Each) { return Each->Site == Site; });
  };
  for (const Allocation &Buffer : Unit.host().Allocations) {
    if (!Buffer.Pitch || !Groups.isEquivalent(Group, &Buffer))
      continue;
    std::string Use = unfixedUseOf(Buffer, IsFixed, Unit);
    for (const RowUse &Other : Uses)
      if (Other.Buffer == &Buffer && Other.Steps == RowUse::Packed &&
          !isFaulty(Other, Uses))
        Use = lineOf(Other.Site, Unit.context()) + " relies on packed rows";
    if (!Use.empty())
      return formatv("every use of '{0}' has to go by its pitch, but {1}",
                     Buffer.Address->About->Name, Use);
  }
  return "";
}

RewriteResult PitchRepairs::mendTogether(const void *Group) {
  SmallVector<Part *> Members;
  std::vector<RowStep> Rows;
  for (Part &Each : Parts)
    if (groupOf(Each.Site) == Group) {
      Each.Own = mendAlone(Each, Rows);
      Members.push_back(&Each);
    }
  if (std::string Reason = refusalFor(Group, Members); !Reason.empty())
    return Refusal{.Reason = std::move(Reason)};

  // A buffer's new layout holds for every user of the code that is changed.
  Fix All{.NeedsEveryUnit = true};
  Editor Edits(Unit.context());
  for (const Part *Each : Members)
    merge(std::get<Fix>(Each->Own), All, Edits);
  llvm::MapVector<const FunctionDecl *, std::vector<RowStep>> ByFunction;
  for (RowStep &Step : Rows)
    ByFunction[writtenForm(Step.Holder)].push_back(std::move(Step));
  for (const auto &Same : llvm::make_second_range(ByFunction)) {
    RewriteResult Written = writeRowSteps(Same);
    if (std::holds_alternative<Refusal>(Written))
      return Written;
    merge(std::get<Fix>(Written), All, Edits);
  }
  for (const Part *Each : Members)
    if (Each->Buffer)
      All.Assumes.add(assumptionsAbout(*Each->Buffer));
  return Edits.finish(std::move(All));
}

RewriteResult PitchRepairs::of(AnyFault Fault) {
  const Part &Asked = *llvm::find_if(
      Parts, [&](const Part &Each) { return Each.Fault == Fault; });
  const void *Group = groupOf(Asked.Site);
  const auto [Known, IsNew] = Mended.try_emplace(Group);
  if (IsNew)
    Known->second = mendTogether(Group);
  const auto *Own = std::get_if<Fix>(&Asked.Own);
  if (!Own)
    return Asked.Own;
  if (const auto *No = std::get_if<Refusal>(&Known->second))
    return Refusal{Own->Rewrite, No->Reason};

  Fix Whole = std::get<Fix>(Known->second);
  Whole.Rewrite = Own->Rewrite;
  Whole.Title = Own->Title;
  Whole.Padded = Own->Padded;
  for (const Part &Other : Parts) {
    if (groupOf(Other.Site) != Group)
      continue;
    const Fix &Theirs = std::get<Fix>(Other.Own);
    if (Theirs.Assumes.text() != Own->Assumes.text())
      Whole.Title = Own->Title + ", with the buffer's other faults";
    // A bundle pads one buffer of a kernel.
    if (!Own->Padded.empty() && !Theirs.Padded.empty() &&
        std::get<const RowUse *>(Other.Fault)->Where.Subject ==
            std::get<const RowUse *>(Fault)->Where.Subject &&
        std::pair(Theirs.Padded[0].Pointer, Theirs.Padded[0].PointerOffset) !=
            std::pair(Own->Padded[0].Pointer, Own->Padded[0].PointerOffset))
      Whole.Padded.clear();
  }
  return Whole;
}

} // namespace cudalint
