#include "checks/access/Waste.h"
#include "checks/analysis/ast/Source.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// CUDA's `float3`, `uchar3`, `dim3` and so on.
static bool isThreeComponentVector(QualType Type, Layouts &Types) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record && isLibrary(Record) && Record->getIdentifier() &&
         Record->getName().ends_with("3") && Types.of(Type).Leaves.size() == 3;
}

static std::string plural(QualType Type, const ASTContext &Context) {
  const std::string Name = textOf(Type.getCanonicalType(), Context);
  if (StringRef(Name).find_first_of(" <:") != StringRef::npos)
    return "elements";
  return Name + (Type->isBuiltinType() ? "s" : " elements");
}

/// Whether a factor is one more in the next lane, but at the end of a row.
static bool countsLanes(const Term *Factor, const Term *Lane) {
  const auto Steps = [&](const Term *Value) {
    const Polynomial Sum = Expander(Expander::CountIterations)(Value);
    return llvm::any_of(Sum.products(), [&](const auto &Entry) {
      return Entry.second == 1 && Entry.first.size() == 1 &&
             countsLanes(Entry.first[0], Lane);
    });
  };
  if (Factor->is(Op::Min) || Factor->is(Op::Max))
    return llvm::any_of(Factor->operands(), Steps);
  if (Factor->is(Op::Select))
    return Steps((*Factor)[1]) || Steps((*Factor)[2]);
  return Factor == Lane || ((Factor->is(Op::Rem) || Factor->is(Op::And) ||
                             Factor->is(Op::Wrap)) &&
                            Steps((*Factor)[0]));
}

/// What an address gains from one lane to the next, in the kernel's own names
/// and in units of `Size` bytes.
static std::optional<std::string> spellStride(const Access &A, int64_t Size,
                                              const Term *Lane) {
  const Polynomial Address = Expander(Expander::CountIterations)(A.Address);
  llvm::SetVector<const Term *> Counters;
  for (const auto &Factors : llvm::make_first_range(Address.products()))
    for (const Term *Factor : Factors)
      if (Factor->has(FromThread) && countsLanes(Factor, Lane))
        Counters.insert(Factor);
  Polynomial Bytes;
  for (const Term *Counter : Counters)
    Bytes = Bytes + Address.coefficient(Counter);
  const auto Stride = Bytes.dividedBy(Size);
  if (!Stride || Stride->constant() || (Stride->inputs() & FromThread))
    return std::nullopt;
  const bool Backwards = llvm::all_of(
      Stride->products(), [](const auto &Entry) { return Entry.second < 0; });
  return (Backwards ? Polynomial() - *Stride : *Stride).spelling();
}

/// The named values that multiply something which differs between lanes.
static std::string scalesOf(const Access &A) {
  llvm::SetVector<StringRef> Names;
  walk(A.Address, [&](const Term *Part) {
    if (Part->is(Op::Mul) || Part->is(Op::Shl))
      for (const unsigned Side : {0U, 1U})
        if ((*Part)[1 - Side]->has(FromThread))
          walk((*Part)[Side], [&](const Term *Scale) {
            if (Scale->About && !Scale->Base && !Scale->has(FromThread) &&
                !Scale->About->Name.empty())
              Names.insert(Scale->About->Name);
            return !Scale->is(Op::Load) && !Scale->has(FromThread);
          });
    return !Part->is(Op::Load) && !Part->isComparison();
  });
  return llvm::join(Names.getArrayRef().take_front(3), "', '");
}

static std::string describeStride(const Prediction &P,
                                  const LaunchConfig &Launched, Arena &Shared) {
  const Access &A = *P.Subject;
  const uint64_t Bytes = llvm::AbsoluteValue(P.Pattern.Stride);
  if (Bytes <= static_cast<uint64_t>(P.Moves.Width)) {
    if (Launched.Block[0] < WarpSize &&
        P.Pattern.Runs * Launched.Block[0] == P.Pattern.ActiveLanes)
      return formatv("blocks are {0} threads wide, so a warp spans {1} rows",
                     Launched.Block[0], P.Pattern.Runs);
    return formatv("a warp's threads fall into {0} separate runs",
                   P.Pattern.Runs);
  }
  const QualType Unit = A.Element.isNull() ? A.Type : A.Element;
  const int64_t Size = std::max<int64_t>(Shared.Types.sizeOf(Unit), 1);
  const std::string Units = plural(Unit, Shared.Context);
  std::string Distance = formatv("{0} bytes", Bytes);
  const auto *Fastest = llvm::find_if(
      Launched.Block, [](unsigned Threads) { return Threads > 1; });
  const Term *Lane =
      Shared.T.builtin(Op::ThreadIdx, (Fastest - Launched.Block.begin()) % 3);
  if (const auto Elements = spellStride(A, Size, Lane))
    Distance = formatv("'{0}' {1}", *Elements, Units);
  else if (const auto InBytes = spellStride(A, 1, Lane))
    Distance = formatv("'{0}' bytes", *InBytes);
  else if (const std::string Scales = P.Pattern.Varies ? scalesOf(A) : "";
           !Scales.empty())
    return "the distance between neighbouring threads grows with '" + Scales +
           "'";
  else if (Bytes % Size == 0 && Bytes / Size > 1)
    Distance = formatv("{0} {1}", Bytes / Size, Units);
  const bool IsExample = P.Pattern.Varies && !Distance.starts_with("'");
  return "neighbouring threads are " + Distance + " apart" +
         (IsExample ? " in some warps" : "");
}

Waste diagnose(const Prediction &Wasteful, const LaunchConfig &Launched,
               Arena &Shared) {
  if (Wasteful.State == Prediction::Indirect)
    return {WasteKind::Indirect, Wasteful.Reason};
  if (const Mover By = Wasteful.Subject->By;
      By == Mover::Bytes || By == Mover::Blocked)
    return {WasteKind::Strided,
            (By == Mover::Bytes
                 ? "nvcc copies and fills a byte at a time, and "
                 : "CUB's direct algorithm moves an item at a time, and ") +
                describeStride(Wasteful, Launched, Shared)};
  const QualType Element = Wasteful.Subject->Element;
  const int64_t Size = Shared.Types.sizeOf(Element);
  if (Size <= Wasteful.Moves.Width ||
      llvm::AbsoluteValue(Wasteful.Pattern.Stride) !=
          static_cast<uint64_t>(Size))
    return {WasteKind::Strided, describeStride(Wasteful, Launched, Shared)};

  const std::string Name = textOf(Element, Shared.Context);
  if (isThreeComponentVector(Element, Shared.Types))
    return {WasteKind::Float3,
            formatv("a '{0}' moves one component at a time, and neighbouring "
                    "threads are {1} bytes apart",
                    Name, Size)};
  return {WasteKind::ArrayOfStructs,
          formatv("neighbouring threads are a whole '{0}' ({1} bytes) apart",
                  Name, Size)};
}

} // namespace cudalint
