// The language in which the analysis says what code computes. A `Term` keeps
// the shape of its expression, `Terms` makes each one once, and a `Polynomial`
// is a term multiplied out, for comparing sums and finding strides.

#ifndef CUDALINT_CHECKS_ANALYSIS_SYMBOLIC_TERM_H
#define CUDALINT_CHECKS_ANALYSIS_SYMBOLIC_TERM_H

#include "clang/AST/Type.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

struct Term;

enum class Op : uint8_t {
  // Leaves. `Value` holds the constant, the bits of a double, or the axis.
  Constant,
  FloatConstant,
  ThreadIdx,
  BlockIdx,
  BlockDim,
  GridDim,
  Symbol,    ///< An unknown value that all threads share.
  Region,    ///< The address of a variable, a function or an allocation.
  Data,      ///< A value that comes from the kernel's data.
  Unknown,   ///< May differ between lanes; the origin's name says why.
  Undefined, ///< Never written.

  /// What memory holds at an address. A second operand is the memory's version,
  /// which tells a load from one before a store.
  Load,
  Opaque,     ///< A pure function of the operands that is not modelled.
  Recurrence, ///< A loop variable at the start of an iteration; operand: its
              ///< start.
  ExitValue,  ///< A `Recurrence` operand once its loop has ended.

  // Integers do not overflow: only `Wrap` drops bits.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Min,
  Max,
  Wrap, ///< The low |Value| bits, sign-extended if `Value` is negative.

  Less,
  LessEqual,
  LessUnsigned,
  LessEqualUnsigned,
  Equal,
  Not,
  LogicalAnd,
  LogicalOr,
  Select,

  RealAdd,
  RealSub,
  RealMul,
  RealDiv,
  RealLess,
  Floor,
  Ceil,
  ToReal,
  ToInteger,
};

enum class Space : uint8_t { Unknown, Local, Shared, Constant, Global, Host };

/// What a symbol, a region or a load stands for in the source.
struct Origin {
  std::string Name;
  clang::QualType Type;
  /// Where the region lies, or where the pointer points.
  Space Memory = Space::Unknown;
  const clang::ValueDecl *Declaration = nullptr;
};

/// One execution of a loop statement.
struct Loop {
  const clang::Stmt *Statement = nullptr;
  const Loop *Parent = nullptr;
  /// Whether an iteration starts, and whether it ends in a `break`.
  const Term *Condition = nullptr;
  const Term *Breaks = nullptr;
  /// Whether a thread comes to the loop, and whether an iteration returns.
  const Term *Reached = nullptr;
  const Term *Returns = nullptr;
  bool IsOnHost = false;
  /// The `Recurrence` terms: one for each value that the loop changes.
  std::vector<const Term *> Variables;
};

/// What a term is built from, as bits of `Term::Inputs`.
enum Input : uint8_t {
  FromThread = 1,
  FromBlock = 2,
  FromLoop = 4,
  FromSymbol = 8,
  FromMemory = 16,
  FromUnknown = 32,
  FromShape = 64,
  FromIndex = FromThread | FromBlock | FromLoop,
};

/// A symbolic value. `Terms` creates each distinct one once, so equal
/// expressions are equal pointers.
struct Term {
  Op Kind = Op::Undefined;
  /// For a `Recurrence` term, only those of its first value and `FromLoop`.
  uint8_t Inputs = 0;
  /// May be negative or wider than 32 bits where the source's type wraps.
  bool MayWrap = false;
  uint16_t Depth = 0;
  /// The order of creation.
  unsigned Id = 0;
  int64_t Value = 0;
  /// For a constant that is a multiple of a `sizeof` in host code: that size.
  int64_t SizeFactor = 0;
  std::array<const Term *, 3> Operands = {};
  /// For an address: the region, symbol or load that it is an offset from.
  const Term *Base = nullptr;
  Origin *About = nullptr;
  /// For a `Recurrence` term: its loop, and its value in the next iteration.
  const Loop *Owner = nullptr;
  const Term *Next = nullptr;

  bool is(Op Wanted) const { return Kind == Wanted; }
  bool has(unsigned Mask) const { return (Inputs & Mask) != 0; }
  bool isConstant(int64_t Wanted) const {
    return is(Op::Constant) && Value == Wanted;
  }
  bool isComparison() const { return Kind >= Op::Less && Kind <= Op::Equal; }
  std::optional<int64_t> constant() const {
    return is(Op::Constant) ? std::optional(Value) : std::nullopt;
  }
  const Term *operator[](unsigned Index) const { return Operands[Index]; }
  llvm::ArrayRef<const Term *> operands() const;
  /// The memory that an address points into.
  Space space() const { return Base ? Base->About->Memory : Space::Unknown; }
};

/// The result of an arithmetic, comparison or conversion operation. Division
/// by zero gives zero. `Wrap` takes its width as `B`.
int64_t compute(Op Kind, int64_t A, int64_t B);

/// What branches and loops may leave in a value, and their conditions.
std::vector<const Term *> alternativesOf(const Term *Value);

/// Visits each term under `Roots` once, the next values of loop variables
/// included. `Visit` returns whether to go on into the operands.
void walk(llvm::ArrayRef<const Term *> Roots,
          llvm::function_ref<bool(const Term *)> Visit);

/// `Term::Inputs`, with all that loops feed into the term.
unsigned allInputs(const Term *Root);

/// Whether equal terms mean equal values: no part is data or unknown.
bool isExact(const Term *Root);

/// The conditions that a guard joins with "and", outermost first.
std::vector<const Term *> conjuncts(const Term *Guard);

/// The `sizeof` that a host value was multiplied by, which marks it as a count
/// of bytes. Zero if there is none.
int64_t sizeFactorOf(const Term *Root);

/// An address as a variable part and a constant number of bytes.
std::pair<const Term *, int64_t> splitAddress(const Term *Address);

} // namespace cudalint

#endif
