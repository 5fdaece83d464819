// cuda-access-clangd. clangd's headers are not installed with its libraries, so
// the few names that are needed are declared here and in Hooks.cpp.
//
//   Hooks      where clangd's calls are diverted
//   Commands   a build's command becomes one that Clang takes
//   Reading    a Clang plugin that reads CUDA as the command line does
//   Checks     a clang-tidy module: findings become diagnostics and quick fixes

#include "tool/load/Toolkit.h"
#include "toolkit/Version.h"
#include "llvm/Support/CommandLine.h"

namespace clang::clangd {

int clangdMain(int Count, char **Arguments);

class SymbolIndex {
public:
  virtual ~SymbolIndex() = default;
};

namespace remote {
/// The real one needs gRPC.
std::unique_ptr<SymbolIndex> getClient(llvm::StringRef Address,
                                       llvm::StringRef /*ProjectRoot*/) {
  llvm::errs() << "cuda-access-clangd: cannot use the remote index at "
               << Address << ": this build has no gRPC\n";
  return nullptr;
}
} // namespace remote
} // namespace clang::clangd

int main(int Count, char **Arguments) {
  // clangd's own lines follow, which editors read.
  if (Count == 2 && llvm::StringRef(Arguments[1]).ltrim('-') == "version")
    llvm::outs() << cudalint::toolkit::versionOf("cuda-access-clangd") << '\n';
  // clangd would look for Clang's headers beside this program.
  if (auto *Option = llvm::cl::getRegisteredOptions().lookup("resource-dir"))
    static_cast<llvm::cl::opt<std::string> *>(Option)->setInitialValue(
        cudalint::clangResourceDir());
  return clang::clangd::clangdMain(Count, Arguments);
}
