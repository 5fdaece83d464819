#ifndef CUDALINT_CHECKS_ANALYSIS_SYMBOLIC_TERMS_H
#define CUDALINT_CHECKS_ANALYSIS_SYMBOLIC_TERMS_H

#include "checks/analysis/symbolic/Term.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>
#include <map>
#include <tuple>

namespace cudalint {

/// Creates and owns terms. It folds constants and little else, so a term keeps
/// the shape of the expression that it came from.
class Terms {
public:
  const Term *constant(int64_t Value);
  /// A constant that remembers the `sizeof` that went into it.
  const Term *bytes(int64_t Value, int64_t SizeFactor);
  const Term *real(double Value);
  /// `threadIdx`, `blockIdx`, `blockDim` or `gridDim` along an axis.
  const Term *builtin(Op Kind, unsigned Axis) { return intern(Kind, Axis); }
  const Term *data() { return intern(Op::Data, 0); }
  const Term *undefined() { return intern(Op::Undefined, 0); }

  // Each call to one of these five gives a new term.
  /// Data whose uses are to be told from those of other data.
  const Term *distinctData() { return create(Op::Data, 0, {}); }
  const Term *symbol(Origin About);
  const Term *region(Origin About);
  /// `Reason` completes "the address depends on ...".
  const Term *unknown(std::string Reason);
  Term *recurrence(const Loop &Owner, const Term *Start);

  Loop &loop(const clang::Stmt *Statement, const Loop *Parent);
  const Term *exitValue(const Term *Recurrent) {
    return intern(Op::ExitValue, 0, Recurrent);
  }
  const Term *load(const Term *Address, Origin About,
                   const Term *Version = nullptr);
  /// `Function` tells different functions of the same operands apart.
  const Term *opaque(int64_t Function, llvm::ArrayRef<const Term *> Operands);

  /// The same operation on other operands.
  const Term *withOperands(const Term *Model,
                           std::array<const Term *, 3> Operands);

  const Term *unary(Op Kind, const Term *A);
  const Term *binary(Op Kind, const Term *A, const Term *B);
  const Term *select(const Term *Condition, const Term *A, const Term *B);
  const Term *wrap(const Term *A, unsigned Bits, bool Signed);

  const Term *add(const Term *A, const Term *B) {
    return binary(Op::Add, A, B);
  }
  const Term *add(const Term *A, int64_t B) { return add(A, constant(B)); }
  const Term *mul(const Term *A, const Term *B) {
    return binary(Op::Mul, A, B);
  }
  const Term *mul(const Term *A, int64_t B) { return mul(A, constant(B)); }
  const Term *both(const Term *A, const Term *B) {
    return binary(Op::LogicalAnd, A, B);
  }
  const Term *negate(const Term *A) { return unary(Op::Not, A); }
  /// 1 where `A` is not zero, else 0.
  const Term *truth(const Term *A);

  /// The `Id` of the next term.
  unsigned count() const { return All.size(); }

private:
  using Key =
      std::tuple<unsigned, int64_t, const Term *, const Term *, const Term *>;
  /// LLVM's hash for tuples takes several times as long.
  struct KeyInfo : llvm::DenseMapInfo<Key> {
    static unsigned getHashValue(const Key &K);
  };

  Term *create(Op Kind, int64_t Value, std::array<const Term *, 3> Operands);
  Term *intern(Op Kind, int64_t Value, const Term *A = nullptr,
               const Term *B = nullptr, const Term *C = nullptr);
  Term *describe(Term *Described, Origin About);
  const Term *simplify(Op Kind, const Term *A, const Term *B);
  const Term *offset(const Term *Address, const Term *Bytes);

  /// A term is looked for among the first few that were made from its newest
  /// operand. Those are still in the cache, as a large table is not.
  struct Node : Term {
    Node *NewestUser = nullptr, *OlderUser = nullptr;
  };

  std::deque<Node> All;
  std::deque<Origin> Origins;
  std::deque<Loop> Loops;
  /// Those with no operand, and the later users of one.
  llvm::DenseMap<Key, Term *, KeyInfo> Interned;
  std::array<const Term *, 257> SmallConstants = {};
  std::map<std::pair<int64_t, int64_t>, Term *> ByteCounts;
};

} // namespace cudalint

#endif
