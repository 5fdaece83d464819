// What CUDA's functions mean, as tables:
//
//   Api         what a host function allocates, copies or launches
//   Statuses    what its status says
//   Intrinsics  what a device function does; `Arithmetic` and `Groups` compute
//               the results of some

#ifndef CUDALINT_CHECKS_ANALYSIS_CUDA_API_H
#define CUDALINT_CHECKS_ANALYSIS_CUDA_API_H

#include "clang/AST/Decl.h"
#include <array>

namespace cudalint {

/// Each comment gives the leading arguments.
enum class ApiKind : uint8_t {
  Allocate,        ///< &pointer, bytes
  AllocateHost,    ///< &pointer, bytes
  AllocatePitched, ///< &pointer, &pitch, width, height
  Allocate3D,      ///< &pitched pointer, extent
  AllocateArray,   ///< &array, format, width or extent
  Release,         ///< pointer
  Copy,            ///< to, from, bytes
  Fill,            ///< to, value, bytes
  Rows,            ///< A 2D copy or memset with plain arguments.
  Copy3D,          ///< &parameters
  Fill3D,          ///< pitched pointer, value, extent
  DriverRows,      ///< &parameters, of a 2D or 3D copy
  Upload,          ///< symbol, from, bytes, offset
  CreateTexture,   ///< &object, &resource, &sampling, &view
  BindReference,   ///< The reference, the memory, and an optional format.
  Launch,          ///< kernel, grid, block, arguments, shared bytes
  LaunchEx,        ///< &configuration, kernel, arguments...
};

enum class TextureMemory : uint8_t {
  Unknown,
  Array,
  Mipmapped,
  Linear,
  Pitched
};

/// A function of the runtime or the driver, and its `Async` twin.
struct ApiFunction {
  static constexpr int None = -1;

  llvm::StringLiteral Name;
  ApiKind Kind;
  /// The fewest that a call has.
  unsigned Arguments = 0;

  // The positions of arguments.
  /// For `Rows`. A pitch follows each.
  std::array<int, 2> Pointers = {None, None};
  int Array = None;
  /// For `Rows`. The height follows it.
  int Width = None;
  /// For `AllocateArray`. The driver has them beside the format.
  int Height = None, Flags = None;
  /// For `BindReference`.
  unsigned Reference = 0;

  /// The size of what `Width` counts.
  int64_t Unit = 1;
  /// For `BindReference`.
  TextureMemory Memory = TextureMemory::Unknown;

  bool isDriver() const { return !Name.starts_with("cuda"); }
  /// Whether it makes something whose properties later code must respect.
  bool setsUp() const {
    using enum ApiKind;
    return llvm::is_contained({AllocatePitched, Allocate3D, AllocateArray,
                               CreateTexture, BindReference},
                              Kind);
  }
};

/// A function's name without the suffixes that CUDA's macros add, such as `_v2`
/// and `_ptds`.
llvm::StringRef apiNameOf(const clang::FunctionDecl *Function);

/// A function of the CUDA runtime or driver, or of a library named like them.
bool isCudaApi(const clang::FunctionDecl *Function);

/// Null for a name that the table does not have.
const ApiFunction *apiFunction(llvm::StringRef Name);

} // namespace cudalint

#endif
