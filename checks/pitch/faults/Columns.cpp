// A column that moves a wider access by one byte is wrong for any buffer:
//
//   *(float *)((char *)image + y * pitch + x)

#include "checks/pitch/faults/Units.h"

namespace cudalint {

static bool holdsTerm(const Term *Root, const Term *Wanted) {
  bool Found = false;
  walk(Root, [&](const Term *Part) { return !(Found |= Part == Wanted); });
  return Found;
}

/// Whether an index takes consecutive values, and moves the address only where
/// it is a factor: `x - x % 4` is aligned, and so is `x` under `x % 4 == 0`.
static bool isPlainIndex(const Term *Index, const Polynomial &Address,
                         const Term *Guard) {
  if (!Index->is(Op::ThreadIdx) &&
      !(Index->is(Op::Recurrence) && stepOf(Index)))
    return false;
  bool Plain = true;
  for (const auto &Factors : llvm::make_first_range(Address.products()))
    for (const Term *Factor : Factors)
      Plain &= (Factor->is(Op::Recurrence) && stepOf(Factor)) ||
               Factor == Index || !holdsTerm(Factor, Index);
  for (const Term *Test : conjuncts(Guard))
    Plain &= !Test->is(Op::Equal) || !holdsTerm(Test, Index);
  walk(Guard, [&](const Term *Part) {
    if (Part->is(Op::Rem) || Part->is(Op::And))
      Plain &= !holdsTerm(Part, Index);
    return Plain;
  });
  return Plain;
}

static bool hasUnscaledColumn(const Access &A, Expander &Expand,
                              const Layouts &Types) {
  // Unaligned types may be read through a sliding window.
  const bool Aligned = Types.alignmentOf(A.Type) > 1 &&
                       (A.Element.isNull() || Types.alignmentOf(A.Element) > 1);
  if (A.space() != Space::Global || A.Size <= 1 || !(Aligned || A.writes()))
    return false;
  const Polynomial Address = Expand(A.Address);
  bool HasRows = false, HasColumn = false;
  for (const auto &[Indices, Stride] : Pitches::stridesIn(Address)) {
    HasRows |= (Stride.inputs() & FromSymbol) != 0;
    HasColumn |= Stride.constant() == 1 && Indices.size() == 1 &&
                 isPlainIndex(Indices.front(), Address, A.Guard);
  }
  return HasRows && HasColumn;
}

std::vector<UnscaledColumn> findUnscaledColumns(Program &Unit) {
  std::vector<UnscaledColumn> Found;
  const Layouts &Types = Unit.arena().Types;
  for (const Kernel &K : Unit.kernels()) {
    if (K.Guessed || !Unit.whyNotAnalysed(K).empty())
      continue;
    const KernelTrace &Trace = Unit.trace(K);
    if (llvm::none_of(Trace.Steps, [&](const Step &Taken) {
          return Types.sizeOf(Taken.Element) <= 1;
        }))
      continue;
    Expander Expand(Expander::CountIterations);
    for (const Access &A : Trace.Accesses)
      if (hasUnscaledColumn(A, Expand, Types))
        Found.push_back({&K, &A});
  }
  return Found;
}

} // namespace cudalint
