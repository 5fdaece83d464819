#include "checks/rewrite/legality/Rounding.h"
#include "checks/analysis/symbolic/Polynomial.h"
#include <bit>

namespace cudalint {

/// A relative error that another choice of fused operations stays within.
static constexpr double FusionTolerance = 1e-4;

static bool isNegation(const Term *Value) {
  return Value->is(Op::RealMul) && (*Value)[1]->is(Op::FloatConstant) &&
         std::bit_cast<double>((*Value)[1]->Value) == -1;
}

namespace {

/// The multiplications that may give one operand of a sum.
struct Products {
  Products(const Term *Operand, const KernelTrace &Trace, const Loop &Changed) {
    llvm::SmallVector<std::pair<const Term *, bool>> Pending = {
        {Operand, false}};
    llvm::DenseSet<std::pair<const Term *, unsigned>> Seen;
    while (!Pending.empty()) {
      const auto [Value, Crossed] = Pending.pop_back_val();
      if (!Value || !Seen.insert({Value, Crossed}).second)
        continue;
      if (Value->is(Op::Select)) {
        Pending.append({{(*Value)[1], Crossed}, {(*Value)[2], Crossed}});
      } else if (Value->is(Op::Recurrence) || Value->is(Op::ExitValue) ||
                 isNegation(Value)) {
        const bool Crosses = Crossed || Value->Owner == &Changed;
        Pending.append({{(*Value)[0], Crosses}, {Value->Next, Crosses}});
      } else if (Value->is(Op::RealMul) || Value->is(Op::RealDiv) ||
                 Trace.MathResults.contains(Value)) {
        // With fast math, a quotient is a product too.
        if (Crossed)
          Recurrent = true;
        else
          (changesIn(Value, Changed) ? Varying : Fixed) = true;
      }
    }
  }

  /// Made in the same iteration, before the loop, or in another iteration.
  bool Varying = false, Fixed = false, Recurrent = false;
};

} // namespace

/// Whether the compiler cannot know how often a loop runs, and so keeps it.
static bool endsAtRunTime(const KernelTrace &Trace, const Loop &Repeated) {
  Expander Expand(Expander::CountIterations);
  const Term *Test = Repeated.Condition;
  if (!Test->isComparison())
    return false;
  const Polynomial Room = Expand((*Test)[1]) - Expand((*Test)[0]);
  bool Open = false;
  for (const auto &Factors : llvm::make_first_range(Room.products()))
    walk(Factors, [&](const Term *Part) {
      Open |=
          Part->is(Op::Load) ||
          (Part->is(Op::Symbol) && !llvm::is_contained(Trace.Constants, Part));
      return Part->Owner != &Repeated;
    });
  return Open;
}

void assumeSameFusion(const KernelTrace &Trace, const Loop &Changed,
                      LoopChange How, Fix &Draft) {
  const bool Widened = How == LoopChange::Widened;
  const bool StaysALoop = !Widened && endsAtRunTime(Trace, Changed);
  for (const RealSum &Sum : Trace.RealSums) {
    const Products Left(Sum.Operands[0], Trace, Changed);
    const Products Right(Sum.Operands[1], Trace, Changed);
    bool Inside = false;
    for (const Loop *Around = Sum.Inside; Around; Around = Around->Parent)
      Inside |= Around == &Changed;
    if (Left.Recurrent || Right.Recurrent ||
        (Inside && Left.Varying && Right.Varying) ||
        ((Inside || Widened) && !StaysALoop && (Left.Fixed || Right.Fixed))) {
      Draft.Assumes.add(Assumption::Rounding,
                        "may round differently, as the compiler may fuse other "
                        "multiplications with additions");
      Draft.Tolerance = std::max(Draft.Tolerance, FusionTolerance);
      return;
    }
  }
}

} // namespace cudalint
