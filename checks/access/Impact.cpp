#include "checks/access/Impact.h"
#include "checks/analysis/ast/Source.h"

namespace cudalint {

/// The part of a kernel's saving that a finding's own sites must have.
static constexpr double LeastShare = 0.1;

/// Such as `curandState`, which the user can neither split nor align.
static bool isLibraryState(const Prediction *P) {
  const clang::QualType Element = P->Subject->Element;
  const clang::RecordDecl *Record =
      Element.isNull() ? nullptr : Element->getAsRecordDecl();
  return Record && isLibrary(Record) &&
         std::abs(P->Pattern.Stride) > WidestInstruction * 2 &&
         P->Pattern.Stride ==
             Record->getASTContext().getTypeSizeInChars(Element).getQuantity();
}

/// One element for each thread, on a diagonal of a square or packed matrix. No
/// order of the threads brings those together, and they are few.
static bool isDiagonal(const Prediction *P) {
  const Access &A = *P->Subject;
  if (A.Inside || !P->Pattern.Varies)
    return false;
  llvm::SmallPtrSet<const Term *, 2> Axes;
  bool IsQuadratic = false;
  walk(A.Address, [&](const Term *Part) {
    if (Part->is(Op::ThreadIdx))
      Axes.insert(Part);
    IsQuadratic |= Part->is(Op::Mul) && (*Part)[0]->has(FromThread) &&
                   (*Part)[1]->has(FromThread);
    return true;
  });
  if (Axes.size() != 1)
    return false;
  const auto [Pitch, Step] =
      Expander()(A.Address).coefficient(*Axes.begin()).splitConstant();
  return IsQuadratic || (!Pitch.empty() && Step == A.Size);
}

Impact impactOf(llvm::ArrayRef<const Prediction *> Sites,
                const CostModel &Kernel) {
  if (Kernel.isNegligible() || llvm::all_of(Sites, isLibraryState) ||
      llvm::all_of(Sites, isDiagonal))
    return Impact::Low;
  // One site may load and store, and be reached by several calls.
  llvm::SmallPtrSet<const clang::Expr *, 8> Own;
  for (const Prediction *P : Sites)
    Own.insert(P->Subject->Site);
  const auto IsOwn = [&](const Prediction &P) {
    return Own.contains(P.Subject->Site);
  };
  const auto IsWaste = [&](const Prediction &P) {
    return IsOwn(P) ||
           (P.State == Prediction::Predicted && P.wastes(WastefulRatio));
  };
  const double Now = Kernel.asWritten().cycles();
  const double Best = Kernel.with(IsWaste).cycles();
  const double WithoutOwn = Kernel.with(IsOwn).cycles();
  return Now >= ClearGain * Best &&
                 Now - WithoutOwn >= LeastShare * (Now - Best)
             ? Impact::High
             : Impact::Low;
}

} // namespace cudalint
