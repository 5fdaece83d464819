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

/// The distance between lanes in the kernel's own names, counted in units of
/// `Size` bytes, if the address is linear in `threadIdx.x`.
static std::optional<std::string> spellStride(const Access &A, int64_t Size,
                                              Terms &T) {
  const Term *Lane = T.builtin(Op::ThreadIdx, 0);
  const Polynomial Address = Expander(Expander::CountIterations)(A.Address);
  const auto Stride = Address.coefficient(Lane).dividedBy(Size);
  if (!Stride || Stride->constant())
    return std::nullopt;
  const Polynomial Rest = Address.without(Lane);
  for (const auto &Factors : llvm::make_first_range(Rest.products()))
    for (const Term *Factor : Factors)
      if (Factor->has(FromThread) && !Factor->is(Op::ThreadIdx) &&
          !Factor->is(Op::Recurrence))
        return std::nullopt;
  const bool Backwards = llvm::all_of(
      Stride->products(), [](const auto &Entry) { return Entry.second < 0; });
  return (Backwards ? Polynomial() - *Stride : *Stride).spelling();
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
  if (const auto Elements = spellStride(A, Size, Shared.T))
    Distance = formatv("'{0}' {1}", *Elements, Units);
  else if (const auto InBytes = spellStride(A, 1, Shared.T))
    Distance = formatv("'{0}' bytes", *InBytes);
  else if (P.Pattern.Varies)
    return "neighbouring threads are a run-time stride apart";
  else if (Bytes % Size == 0 && Bytes / Size > 1)
    Distance = formatv("{0} {1}", Bytes / Size, Units);
  return "neighbouring threads are " + Distance + " apart";
}

Waste diagnose(const Prediction &Wasteful, const LaunchConfig &Launched,
               Arena &Shared) {
  if (Wasteful.State == Prediction::Indirect)
    return {WasteKind::Indirect, Wasteful.Reason};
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
