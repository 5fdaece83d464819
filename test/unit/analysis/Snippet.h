#ifndef CUDALINT_TEST_UNIT_ANALYSIS_SNIPPET_H
#define CUDALINT_TEST_UNIT_ANALYSIS_SNIPPET_H

#include "checks/analysis/Program.h"
#include "checks/analysis/trace/KernelTrace.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include <gtest/gtest.h>

namespace cudalint {

/// Device code with one kernel, parsed without the toolkit's headers.
class Snippet {
public:
  explicit Snippet(llvm::StringRef Code)
      : Parsed(clang::tooling::buildASTFromCodeWithArgs(
            Code,
            {"--cuda-device-only", "-nocudainc", "-nocudalib", "-w",
             "-D__global__=__attribute__((global))",
             "-D__device__=__attribute__((device))"},
            "snippet.cu")),
        Unit(context(), {.Macros = &Parsed->getPreprocessor()}) {
    EXPECT_FALSE(Parsed->getDiagnostics().hasErrorOccurred());
  }

  clang::ASTContext &context() { return Parsed->getASTContext(); }
  const clang::FunctionDecl *kernel() {
    return Unit.allKernels().front().Function;
  }
  Terms &terms() { return Unit.arena().T; }
  KernelTrace trace(Rigour Level = Rigour::Likely) {
    return traceKernel(Unit.arena(), kernel(), /*GuessedArguments=*/false,
                       Level);
  }

private:
  std::unique_ptr<clang::ASTUnit> Parsed;
  Program Unit;
};

} // namespace cudalint

#endif
