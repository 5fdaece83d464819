#ifndef CUDALINT_RUNTIME_COMPILE_SYMBOLS_H
#define CUDALINT_RUNTIME_COMPILE_SYMBOLS_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudalint::verify {

struct CubinSymbols {
  std::vector<std::string> Kernels;
  std::vector<std::string> Variables;
  /// The static shared memory of all the kernels together.
  uint64_t SharedBytes = 0;
};

/// Throws an Error if `Image` is not a whole 64-bit ELF file.
CubinSymbols readSymbols(std::string_view Image);

/// A declaration in the form on which Clang and nvcc agree: demangled, without
/// the marks that each gives to internal linkage.
struct Signature {
  explicit Signature(const std::string &Symbol);

  /// With template arguments, and a template's return type.
  std::string Name;
  /// With parentheses; empty for a variable or a function with C linkage.
  std::string Parameters;

  /// The name as a user writes it, without a return type.
  std::string plainName() const;

  bool operator==(const Signature &) const = default;
};

/// Whether a symbol is the kernel that `Wanted` means, be that a symbol of
/// either compiler or a name without parameters.
bool isKernel(const std::string &Symbol, const std::string &Wanted);

/// The symbol among nvcc's that declares what `Wanted` declares. Failing that,
/// the only one with its name whose parameters are not those of any of
/// `Others`: a rewrite may change a kernel's parameters but not its overloads'.
std::optional<std::string>
matchSymbol(const std::vector<std::string> &Symbols, const std::string &Wanted,
            const std::vector<std::string> &Others = {});

} // namespace cudalint::verify

#endif
