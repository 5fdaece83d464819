#include "checks/analysis/cuda/Statuses.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Api.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/GlobPattern.h"

using namespace clang;

namespace cudalint {

static constexpr StatusKind Kinds[] = {
    {"cudaError_t", "cudaSuccess", "cudaGetErrorString", "CUDA_CHECK"},
    {"CUresult", "CUDA_SUCCESS", "", "CU_CHECK"},
    {"cublasStatus_t", "CUBLAS_STATUS_SUCCESS", "", "CUBLAS_CHECK"},
    {"cufftResult", "CUFFT_SUCCESS", "", "CUFFT_CHECK"},
    {"curandStatus_t", "CURAND_STATUS_SUCCESS", "", "CURAND_CHECK"},
    {"cusparseStatus_t", "CUSPARSE_STATUS_SUCCESS", "cusparseGetErrorString",
     "CUSPARSE_CHECK"},
    {"cusolverStatus_t", "CUSOLVER_STATUS_SUCCESS", "", "CUSOLVER_CHECK"},
    {"cudnnStatus_t", "CUDNN_STATUS_SUCCESS", "cudnnGetErrorString",
     "CUDNN_CHECK"},
    {"ncclResult_t", "ncclSuccess", "ncclGetErrorString", "NCCL_CHECK"},
    {"nvrtcResult", "NVRTC_SUCCESS", "nvrtcGetErrorString", "NVRTC_CHECK"},
    {"NppStatus", "NPP_SUCCESS", "", "NPP_CHECK", /*HasWarnings=*/true},
    {"nvjpegStatus_t", "NVJPEG_STATUS_SUCCESS", "", "NVJPEG_CHECK"},
    {"nvJitLinkResult", "NVJITLINK_SUCCESS", "", "NVJITLINK_CHECK"},
    {"CUptiResult", "CUPTI_SUCCESS", "", "CUPTI_CHECK"},
    {"cutensorStatus_t", "CUTENSOR_STATUS_SUCCESS", "cutensorGetErrorString",
     "CUTENSOR_CHECK"},
    {"nvmlReturn_t", "NVML_SUCCESS", "nvmlErrorString", "NVML_CHECK"},
    {"OptixResult", "OPTIX_SUCCESS", "", "OPTIX_CHECK"},
};

/// The first pattern that matches counts.
static constexpr std::pair<StringRef, CallRole> RolePatterns[] = {
    {"cudaGetLastError", CallRole::Fetch},
    {"cudaPeekAtLastError", CallRole::Peek},
    {"{cu,cuda}{Stream,Event}Query*", CallRole::Query},
    {"cuGetError{Name,String}", CallRole::Query},
    {"cuptiGet{ResultString,ErrorMessage,LastError}", CallRole::Query},
    {"cuptiActivityGetNextRecord", CallRole::Probe},
    {"nvml*Get*", CallRole::Probe},
    {"ncclComm{InitRankConfig,InitRankScalable,Split}", CallRole::Probe},
    {"cuda{Device,Thread,Stream,Event}Synchronize*", CallRole::Wait},
    {"*EnablePeerAccess", CallRole::Probe},
    {"{cudaGetDeviceCount,cuDeviceGetCount}", CallRole::Probe},
    {"*PointerGetAttribute*", CallRole::Probe},
    {"{cu,cuda}Mem{Advise,Prefetch}*", CallRole::Probe},
    {"cudaSetDeviceFlags", CallRole::Probe},
    {"{cu,cuda}GraphExecUpdate*", CallRole::Probe},
    {"cublasLtMatmulAlgo{GetHeuristic,Check}", CallRole::Probe},
    {"*Graph{Add,Mem}*Free*", CallRole::Work},
    {"*{Free,Destroy,Unregister,Unbind,Unload,Release,Close}*",
     CallRole::Teardown},
    {"{cudaDeviceReset,cudaThreadExit,cublasShutdown,nvmlShutdown}",
     CallRole::Teardown},
    {"*{ProfilerStop,DisablePeerAccess,CtxDetach,CtxReset,MemUnmap}*",
     CallRole::Teardown},
    {"cupti{Unsubscribe,Finalize}", CallRole::Teardown},
    {"ncclComm{Abort,Finalize,Deregister}", CallRole::Teardown},
};

ArrayRef<StatusKind> statusKinds() { return Kinds; }

const StatusKind &runtimeStatus() { return Kinds[0]; }

const StatusKind *statusKindOf(QualType Type) {
  const EnumDecl *Enum = Type.isNull() ? nullptr : Type->getAsEnumDecl();
  if (!Enum)
    return nullptr;
  // Several of the enumerations have no name, but all have their success.
  for (const EnumConstantDecl *Value : Enum->enumerators())
    if (Value->getInitVal() == 0)
      for (const StatusKind &Kind : Kinds)
        if (Value->getName() == Kind.Success)
          return &Kind;
  return nullptr;
}

/// The toolkit's headers are the user's own if they were found through `-I`.
static bool isApi(const FunctionDecl *Function) {
  return isLibrary(Function->getFirstDecl()) ||
         (Function->isExternC() && !Function->isDefined());
}

CallRole roleOf(const FunctionDecl *Function) {
  static const auto Compiled = [] {
    std::vector<std::pair<llvm::GlobPattern, CallRole>> All;
    for (const auto &[Pattern, Role] : RolePatterns)
      All.emplace_back(llvm::cantFail(llvm::GlobPattern::create(
                           Pattern, /*MaxSubPatterns=*/16)),
                       Role);
    return All;
  }();
  if (Function && statusKindOf(Function->getReturnType()) && isApi(Function))
    for (const auto &[Pattern, Role] : Compiled)
      if (Pattern.match(nameOf(Function)))
        return Role;
  return CallRole::Work;
}

const CallExpr *asStatusCall(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  return Call && Call->isPRValue() && statusKindOf(Call->getType()) ? Call
                                                                    : nullptr;
}

std::string calleeName(const CallExpr *Call, const ASTContext &Context) {
  const StringRef Name = nameOf(Call->getDirectCallee());
  if (Name.empty())
    return textOf(isa<CXXOperatorCallExpr>(Call) ? Call->getArg(0)
                                                 : Call->getCallee(),
                  Context);
  return (isApi(Call->getDirectCallee()) ? apiNameOf(Call->getDirectCallee())
                                         : Name)
      .str();
}

bool isInsideAssert(const Stmt *S, const ASTContext &Context) {
  if (!S)
    return false;
  const SourceManager &Sources = Context.getSourceManager();
  // A token has two histories: where it was put, and where it came from.
  SmallVector<SourceLocation> Pending = {S->getEndLoc()};
  while (!Pending.empty()) {
    const SourceLocation Token = Pending.pop_back_val();
    if (!Token.isMacroID())
      continue;
    if (Sources.isMacroArgExpansion(Token))
      Pending.push_back(Sources.getImmediateSpellingLoc(Token));
    else if (Lexer::getImmediateMacroName(Token, Sources,
                                          Context.getLangOpts()) == "assert")
      return true;
    Pending.push_back(Sources.getImmediateExpansionRange(Token).getBegin());
  }
  return false;
}

} // namespace cudalint
