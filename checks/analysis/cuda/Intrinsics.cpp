#include "checks/analysis/cuda/Intrinsics.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudalint {

Intrinsic intrinsicOf(const FunctionDecl *Function) {
  if (!Function)
    return Intrinsic::None;
  const StringRef Name = nameOf(Function);
  if (!isLibrary(Function))
    return Intrinsic::None;
  const StringRef Library = namespaceOf(Function);
  if (Library == "Kokkos" && Name.starts_with("atomic_"))
    return Intrinsic::Atomic;
  if (Library == "cub" && (Name == "ThreadLoad" || Name == "ThreadStore"))
    return Name == "ThreadLoad" ? Intrinsic::Load : Intrinsic::Store;
  if (llvm::is_contained({"cub", "thrust", "nvcuda", "cooperative_groups"},
                         Library))
    return Intrinsic::Collective;
  if (isa<CXXMethodDecl>(Function))
    return Intrinsic::None;
  return llvm::StringSwitch<Intrinsic>(Name)
      .Cases({"min", "umin", "llmin", "ullmin"}, Intrinsic::Minimum)
      .Cases({"max", "umax", "llmax", "ullmax"}, Intrinsic::Maximum)
      .Cases({"abs", "labs", "llabs"}, Intrinsic::Absolute)
      .Cases({"__mul24", "__umul24"}, Intrinsic::Multiply)
      .Cases({"__popc", "__popcll", "__builtin_popcount"}, Intrinsic::CountBits)
      .Cases({"__ffs", "__ffsll"}, Intrinsic::FirstBit)
      .Cases({"__clz", "__clzll"}, Intrinsic::LeadingZeros)
      .Cases({"__brev", "__brevll"}, Intrinsic::ReverseBits)
      .Cases({"floor", "floorf"}, Intrinsic::Floor)
      .Cases({"ceil", "ceilf"}, Intrinsic::Ceil)
      .Cases({"__builtin_expect", "__builtin_assume_aligned"},
             Intrinsic::Identity)
      .Cases({"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldcv", "__ldlu"},
             Intrinsic::Load)
      .Cases({"__stcg", "__stcs", "__stwb", "__stwt"}, Intrinsic::Store)
      .StartsWith("atomic_", Intrinsic::Fence)
      .StartsWith("atomic", Intrinsic::Atomic)
      .StartsWith("gpuAtomic", Intrinsic::Atomic)
      .Case("__nv_atomic_thread_fence", Intrinsic::Fence)
      .StartsWith("__nv_atomic_", Intrinsic::Atomic)
      .StartsWith("tex1D", Intrinsic::TextureFetch)
      .StartsWith("tex2D", Intrinsic::TextureFetch)
      .StartsWith("tex3D", Intrinsic::TextureFetch)
      .StartsWith("texCubemap", Intrinsic::TextureFetch)
      .StartsWith("__syncthreads", Intrinsic::Barrier)
      .StartsWith("__threadfence", Intrinsic::Fence)
      .StartsWith("__shfl", Intrinsic::Shuffle)
      .StartsWith("__match_", Intrinsic::Shuffle)
      .StartsWith("__reduce_", Intrinsic::Vote)
      .StartsWith("__ballot", Intrinsic::Vote)
      .Cases({"__any", "__any_sync", "__all", "__all_sync", "__uni_sync",
              "__activemask", "__syncwarp"},
             Intrinsic::Vote)
      .Case("printf", Intrinsic::Print)
      .Default(Intrinsic::None);
}

bool isOneInstruction(const FunctionDecl *Function) {
  static constexpr llvm::StringLiteral Stems[] = {
      "min",        "max",      "abs",    "fmin",         "fmax",
      "fabs",       "fma",      "floor",  "ceil",         "trunc",
      "rint",       "copysign", "__fadd", "__fsub",       "__fmul",
      "__fmaf",     "__dadd",   "__dsub", "__dmul",       "__fma",
      "__saturate", "__int",    "__uint", "__half2float", "__bfloat162float"};
  return llvm::any_of(Stems, [&](StringRef Stem) {
    return nameOf(Function).starts_with(Stem);
  });
}

static std::optional<Op> builtinOfType(const CXXRecordDecl *Type) {
  if (!Type || !Type->getIdentifier())
    return std::nullopt;
  return llvm::StringSwitch<std::optional<Op>>(Type->getName())
      .Case("__cuda_builtin_threadIdx_t", Op::ThreadIdx)
      .Case("__cuda_builtin_blockIdx_t", Op::BlockIdx)
      .Case("__cuda_builtin_blockDim_t", Op::BlockDim)
      .Case("__cuda_builtin_gridDim_t", Op::GridDim)
      .Default(std::nullopt);
}

std::optional<BuiltinAxis> builtinReadBy(const FunctionDecl *Function) {
  StringRef Name = nameOf(Function);
  if (!Name.consume_front("__fetch_builtin_") || Name.size() != 1)
    return std::nullopt;
  const auto Variable =
      builtinOfType(dyn_cast<CXXRecordDecl>(Function->getDeclContext()));
  if (!Variable)
    return std::nullopt;
  return BuiltinAxis{*Variable, static_cast<unsigned>(Name[0] - 'x')};
}

std::optional<Op> builtinNamedBy(const Expr *E) {
  return isa<DeclRefExpr>(E) ? builtinOfType(E->getType()->getAsCXXRecordDecl())
                             : std::nullopt;
}

} // namespace cudalint
