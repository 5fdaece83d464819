// What the moves of StagedMoves.cuh need.

#include "checks/access/elements/ElementMoves.h"
#include "checks/analysis/ast/Source.h"

using namespace clang;

namespace cudalint {

constexpr Helper StagedMoves = {
    "loadStaged storeStaged moveStaged",
#include "checks/access/elements/StagedMoves.cuh.inc"
};

int64_t stagingBytes(QualType Element, int64_t Count, unsigned Threads,
                     const Layouts &Types) {
  const int64_t Word = std::clamp<int64_t>(Types.alignmentOf(Element), 1, 4);
  const int64_t Words = Count * Types.sizeOf(Element) / Word;
  const int64_t Passes = ((Words - 1) / (Threads <= 256 ? 16 : 8)) + 1;
  return ((((Words - 1) / Passes) + 1) | 1) * Word * Threads;
}

std::string whyNotMovable(QualType Element, const ASTContext &Context) {
  if (Element.isVolatileQualified() ||
      (Element->isRecordType() &&
       Element->getAsRecordDecl()->hasVolatileMember()))
    return "the elements are volatile";
  if (Element->isArrayType() || !Element.isTriviallyCopyableType(Context))
    return "'" + textOf(Element, Context) + "' cannot be copied word by word";
  return "";
}

bool fillsRange(const Term *First, RunShape Shape, const LaunchConfig &Launched,
                const ParameterRanges &Sizes) {
  Warp Sampled(Launched, Sizes, {});
  const Lanes &At = Sampled.evaluate(First);
  if (At.Trust > Certainty::Guessed || Launched.threads() < WarpSize ||
      WarpSize % Shape.Step != 0)
    return false;
  for (int64_t Lane = 0; Lane < WarpSize; ++Lane) {
    const int64_t InGroup = Lane % Shape.Step;
    if (compute(Op::Sub, At.Values[Lane], At.Values[0]) !=
        (((Lane - InGroup) * Shape.Count) + InGroup) * Shape.Size)
      return false;
  }
  return true;
}

bool fillsVectors(const Term *First, RunShape Shape,
                  const LaunchConfig &Launched, const ParameterRanges &Sizes) {
  constexpr int64_t MostBytes = 256;
  const int64_t Bytes = Shape.Count * Shape.Size;
  Warp Sampled(Launched, Sizes, {});
  const Lanes &At = Sampled.evaluate(First);
  return Shape.Step == 1 && Bytes % WidestInstruction == 0 &&
         Bytes <= MostBytes && At.Trust <= Certainty::Guessed &&
         llvm::all_of(At.Values, [](int64_t Address) {
           return Address % WidestInstruction == 0;
         });
}

void defineStagedMoves(const FunctionDecl *User, Editor &Edits) {
  addHelper(StagedMoves, User, Edits);
}

} // namespace cudalint
