#include "tool/parse/dialect/UserFunctions.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

static void collect(const DeclContext &Scope, const SourceManager &Sources,
                    std::vector<FunctionDecl *> &Found) {
  // The precompiled prelude holds no user code, so it stays unloaded.
  for (Decl *D : Scope.noload_decls()) {
    if (Sources.isInSystemHeader(D->getLocation()))
      continue;
    if (auto *Friend = dyn_cast<FriendDecl>(D))
      D = Friend->getFriendDecl();
    if (auto *Template = dyn_cast_if_present<TemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (auto *Function = dyn_cast_if_present<FunctionDecl>(D)) {
      if (Function->isThisDeclarationADefinition() && !Function->isImplicit() &&
          !Function->isTemplateInstantiation())
        Found.push_back(Function);
    } else if (isa_and_present<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(
                   D)) {
      collect(*cast<DeclContext>(D), Sources, Found);
    }
  }
}

std::vector<FunctionDecl *> userFunctions(ASTContext &Context) {
  std::vector<FunctionDecl *> Found;
  collect(*Context.getTranslationUnitDecl(), Context.getSourceManager(), Found);
  return Found;
}

} // namespace cudalint
