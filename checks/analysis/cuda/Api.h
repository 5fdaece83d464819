// What CUDA's functions mean, as tables:
//
//   Api         what a host function allocates, copies or launches
//   Launchers   how a library runs a lambda or a functor
//   Movers      how a library's device function moves memory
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
  Copy,            ///< One run of bytes.
  Fill,            ///< The same.
  Rows,            ///< A 2D copy or memset with plain arguments.
  Copy3D,          ///< &parameters
  CopyBatch,       ///< count, &operations
  FillNode,        ///< &parameters, of a graph's memset
  Fill3D,          ///< pitched pointer, value, extent
  DriverRows,      ///< &parameters, of a 2D or 3D copy
  Upload,          ///< symbol, from, bytes, offset
  CreateTexture,   ///< &object, &resource, &sampling, &view
  BindReference,   ///< The reference, the memory, and an optional format.
  Launch,          ///< kernel, grid, block, arguments, shared bytes
  LaunchEx,        ///< &configuration, kernel, arguments...
  LaunchNode,      ///< &parameters, of a graph's kernel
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
  /// The linear memory, the target first. For `Rows`, a pitch follows each.
  std::array<int, 2> Pointers = {None, None};
  /// For `Rows`. A column in bytes and a row follow each.
  std::array<int, 2> Arrays = {None, None};
  /// For `Rows`. The height follows it. For `Copy` and `Fill`, the size.
  int Width = None;
  /// The struct that holds the parameters.
  unsigned Job = 0;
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

/// A matrix or an image that a function of cuBLAS, cuSOLVER or NPP takes.
struct RowOperand {
  /// The distance between its rows is the next argument.
  unsigned Pointer = 0;
  /// Whether that counts elements, as a leading dimension does, or bytes.
  bool InElements = false;
};

llvm::SmallVector<RowOperand, 3>
rowOperandsOf(const clang::FunctionDecl *Function);

} // namespace cudalint

#endif
