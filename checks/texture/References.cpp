// cuda-texture-reference: texture and surface references.

#include "checks/analysis/ast/Source.h"
#include "checks/texture/Checks.h"
#include "checks/texture/MigrateTextures.h"
#include "checks/texture/TextureFindings.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

namespace {

/// A unit's references, and the one fix that they share.
struct SharedMigration {
  explicit SharedMigration(Program &Unit)
      : Unit(Unit), References(findTextureReferences(Unit.index())) {}

  const RewriteResult &result() {
    return Result ? *Result : Result.emplace(migrateTextures(Unit, References));
  }

  Program &Unit;
  std::vector<TextureReference> References;
  std::optional<RewriteResult> Result;
};

} // namespace

/// Host code that gets at a reference by its name.
static void checkLookups(const Index &Functions, TextureFindings &Out) {
  static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral>
      Lookups[] = {{"cuModuleGetTexRef", "texture"},
                   {"cuModuleGetSurfRef", "surface"},
                   {"cudaGetTextureReference", "texture"},
                   {"cudaGetSurfaceReference", "surface"}};
  for (const auto &[Function, Entry] : Functions.functions()) {
    if (Entry.Damaged ||
        llvm::none_of(Entry.Uses, [](const FunctionDecl *Used) {
          return llvm::is_contained(llvm::make_first_range(Lookups),
                                    nameOf(Used));
        }))
      continue;
    forEach<CallExpr>(Function->getBody(), [&](const CallExpr *Call) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      for (const auto &[Name, Kind] : Lookups)
        if (nameOf(Callee) == Name && isLibrary(Callee))
          Out.add(Call->getBeginLoc(),
                  formatv("'{0}' looks up a {1} reference, which CUDA 12 and "
                          "later cannot compile: use a {1} object",
                          Name, Kind));
    });
  }
}

std::vector<Finding> checkTextureReferences(Program &Unit,
                                            OptionLookup /*Option*/) {
  TextureFindings Out(Unit.context());
  for (const TextureReference &Reference :
       Unit.memo<SharedMigration>().References)
    if (Finding *Made = Out.add(
            Reference.Variable->getLocation(),
            formatv("'{0}' is a {1} reference, which CUDA 12 removed: use a "
                    "{1} object",
                    Reference.Variable->getName(),
                    Reference.IsSurface ? "surface" : "texture")))
      Made->offer([&Unit] { return Unit.memo<SharedMigration>().result(); });
  checkLookups(Unit.index(), Out);
  return Out.take();
}

} // namespace cudalint
