#ifndef CUDALINT_CHECKS_ANALYSIS_TRACE_STORE_H
#define CUDALINT_CHECKS_ANALYSIS_TRACE_STORE_H

#include "checks/analysis/ast/Layout.h"
#include "checks/analysis/symbolic/Terms.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace cudalint {

enum class Side : uint8_t { Host, Device };

/// The values of the objects that an interpreter follows: a kernel's local
/// variables, or everything on the host. Different bases are taken not to
/// alias. Writes are journalled, so that a branch can be run and then undone.
class Store {
public:
  /// The two parts of an address, as `splitAddress` gives them.
  using Cell = std::pair<const Term *, int64_t>;
  using Changes = llvm::MapVector<Cell, const Term *>;
  using Mark = size_t;

  Store(Side Running, Terms &T, Layouts &Types)
      : Running(Running), T(T), Types(Types) {}

  bool follows(const Term *Address) const {
    return Running == Side::Host || Address->space() == Space::Local;
  }

  /// Reads a scalar. `Name` is asked only if the value has to be a new symbol.
  const Term *read(const Term *Address, clang::QualType Type,
                   llvm::function_ref<std::string()> Name);
  void write(const Term *Address, clang::QualType Type, const Term *Value);

  /// The expression whose value was last put at an address, on any path. Null
  /// if there is none, as for what an empty initializer zeroes.
  const clang::Expr *sourceOf(const Term *Address) const {
    return Cells.lookup(splitAddress(Address)).Source;
  }
  void setSource(const Term *Address, const clang::Expr *Source) {
    Cells[splitAddress(Address)].Source = Source;
  }

  const Term *valueOf(Cell Where);
  clang::QualType typeOf(Cell Where) const { return Cells.lookup(Where).Type; }
  void set(Cell Where, const Term *Value);
  /// The cell that a symbol was found in, if it stands for what the cell held
  /// before the interpreter came to it.
  std::optional<Cell> originOf(const Term *Symbol) const;

  /// Marks a host value, such as a pitch, as one that must not be lost where a
  /// loop stores it in each element of an array. Those elements count as one.
  void keepInArrays(const Term *Value) { Kept.insert(Value); }

  Mark mark() const { return Journal.size(); }
  /// The current values of the cells that differ from what they held at
  /// `Start`. Local variables whose `Id` is `FirstInner` or more are left out.
  Changes changesSince(Mark Start, unsigned FirstInner) const;
  void rollBack(Mark Start);
  /// On the host: the bases at which a cell was ever written.
  auto bases() const { return llvm::make_first_range(Written); }
  /// The cells at a base that have been written, and their values.
  Changes changesAt(const Term *Base) const;

private:
  std::vector<const Leaf *> reachedBy(const Term *Address);
  const Term *anyValue(clang::QualType Type);
  bool isUntracked(const Term *Address);
  bool writeEachElement(const Term *Address, const Term *Value);
  const Term *readAnyElement(const Term *Address);

  /// What a loop has stored at `Offset`, and from there on every `Stride`
  /// bytes.
  struct Elements {
    int64_t Offset = 0, Stride = 0;
    const Term *Value = nullptr;
  };

  struct Contents {
    const Term *Value = nullptr;
    /// What it held before the interpreter came to it.
    const Term *Initial = nullptr;
    clang::QualType Type;
    const clang::Expr *Source = nullptr;
    bool WasWritten = false;
  };

  Side Running;
  Terms &T;
  Layouts &Types;
  llvm::DenseMap<Cell, Contents> Cells;
  /// Those that were written, by their base.
  llvm::MapVector<const Term *, llvm::SmallVector<Cell, 2>> Written;
  llvm::DenseMap<const Term *, Cell> Origins;
  llvm::DenseSet<const Term *> Kept;
  /// By the array's base.
  llvm::DenseMap<const Term *, llvm::SmallVector<Elements, 2>> Arrays;
  std::vector<std::pair<Cell, const Term *>> Journal;
};

} // namespace cudalint

#endif
