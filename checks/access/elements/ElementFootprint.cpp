#include "checks/access/elements/ElementFootprint.h"
#include "checks/analysis/ast/Jumps.h"

using namespace clang;

namespace cudalint {

Bytes Footprint::certainIn(ArrayRef<const Stmt *> Statements) const {
  Bytes Certain;
  for (const Stmt *S : Statements) {
    if (!S)
      continue;
    if (const auto Found = Touched.find(S); Found != Touched.end())
      Certain.insert(Found->second.begin(), Found->second.end());
    const auto *Logical = dyn_cast<BinaryOperator>(S);
    if (const auto *If = dyn_cast<IfStmt>(S)) {
      Certain.merge(certainIn(If->getCond()));
      const Bytes Otherwise = certainIn(If->getElse());
      for (const int64_t Byte : certainIn(If->getThen()))
        if (Otherwise.contains(Byte))
          Certain.insert(Byte);
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(S)) {
      Certain.merge(certainIn(Choice->getCond()));
    } else if (Logical && Logical->isLogicalOp()) {
      Certain.merge(certainIn(Logical->getLHS()));
    } else if (isa<Expr, CompoundStmt, DeclStmt, AttributedStmt>(S) ||
               (Counted.contains(S) && exitsFrom(S).empty())) {
      Certain.merge(certainIn(SmallVector<const Stmt *>(S->children())));
    }
    if (!exitsFrom(S).empty())
      break;
  }
  return Certain;
}

/// The first block, and its neighbour along each axis that is in use.
static std::vector<std::array<int64_t, 3>>
sampleBlocks(const KernelTrace &Trace, const LaunchConfig &Launched) {
  std::vector<const Term *> Roots;
  for (const Access &A : Trace.Accesses)
    Roots.insert(Roots.end(), {A.Address, A.Guard});
  std::vector<std::array<int64_t, 3>> Blocks(1);
  walk(Roots, [&](const Term *Part) {
    if (Part->is(Op::BlockIdx) && Launched.Grid[Part->Value] != 1)
      Blocks.emplace_back()[Part->Value] = 1;
    return true;
  });
  return Blocks;
}

bool runsOverlap(const Term *First, RunShape Shape, const KernelTrace &Trace,
                 const LaunchConfig &Launched, const ParameterRanges &Sizes) {
  const auto [Size, Count, Step] = Shape;
  std::vector<int64_t> Starts;
  for (const auto &Block : sampleBlocks(Trace, Launched))
    for (unsigned Thread = 0; Thread < Launched.threads(); Thread += WarpSize) {
      Warp Sampled(Launched, Sizes, {Block, Thread / WarpSize});
      const Lanes &At = Sampled.evaluate(First);
      for (int64_t Lane = 0;
           Lane < std::min(WarpSize, Launched.threads() - Thread); Lane += Step)
        Starts.push_back(At.Values[Lane]);
    }
  llvm::sort(Starts);
  for (const auto [One, Next] : llvm::zip(Starts, llvm::drop_begin(Starts)))
    if (compute(Op::Sub, Next, One) < Size * Count * Step)
      return true;
  return false;
}

} // namespace cudalint
