#ifndef CUDALINT_TOOL_WORKER_TERMTABLE_H
#define CUDALINT_TOOL_WORKER_TERMTABLE_H

#include "checks/analysis/symbolic/Polynomial.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include <functional>
#include <map>

namespace cudalint {

/// Writes terms in the form of docs/bundle-format.md. Addresses become offsets:
/// their bases count as zero.
class TermTable {
public:
  /// `BufferOf` gives the buffer that an address points into, if there is one.
  TermTable(Terms &T, Bindings Arguments,
            std::function<std::optional<int64_t>(const Term *)> BufferOf)
      : T(T), Arguments(std::move(Arguments)), BufferOf(std::move(BufferOf)) {}

  /// The index of a kernel's term.
  int64_t indexOf(const Term *Root);
  /// The index of a term of host code, which has one value in a run: what is
  /// open becomes a variable, called `Name` if it is the whole term.
  int64_t indexOfHost(const Term *Root, llvm::StringRef Name = "",
                      bool IsReal = false);
  /// Settles the value of a host term that has not been written yet.
  void settle(const Term *Open, int64_t Value);
  /// The same, with another host term for its value.
  void define(const Term *Open, const Term *Value) { Arguments[Open] = Value; }
  int64_t unknown() { return append("unknown", {}); }

  llvm::json::Array takeTerms() { return std::move(Written); }
  llvm::json::Array takeVariables() { return std::move(Variables); }

private:
  int64_t append(llvm::StringRef Operation, llvm::ArrayRef<int64_t> Operands,
                 llvm::json::Value Value = nullptr);
  int64_t variable(llvm::StringRef Name, bool IsReal);
  std::optional<int64_t>
  writeOperation(const Term &Root,
                 llvm::function_ref<int64_t(const Term *)> Operand);
  int64_t writeDevice(const Term &Root);
  int64_t writeLoopVariable(const Term &Variable, bool Ended);

  Terms &T;
  Bindings Arguments;
  std::function<std::optional<int64_t>(const Term *)> BufferOf;
  llvm::json::Array Written;
  llvm::json::Array Variables;
  llvm::StringSet<> Names;
  llvm::DenseMap<const Term *, int64_t> Indices;
};

} // namespace cudalint

#endif
