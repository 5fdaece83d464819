#include "checks/pitch/PitchElements.h"
#include "checks/analysis/ast/Index.h"
#include "checks/rewrite/edit/Spelling.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

static const TypeSourceInfo *writtenTypeOf(const Stmt *S) {
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(S))
    return Cast->getTypeInfoAsWritten();
  const ValueDecl *Named = nullptr;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    Named = Name->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(S))
    Named = Member->getMemberDecl();
  const auto *Declared = dyn_cast_or_null<DeclaratorDecl>(Named);
  return Declared ? Declared->getTypeSourceInfo() : nullptr;
}

std::string spellElement(QualType Type, const Expr *Pointer,
                         const FunctionDecl *Holder) {
  const ASTContext &Context = Holder->getASTContext();
  std::string Macro;
  forEachStatement(Type.isNull() ? nullptr : Pointer, [&](const Stmt *S) {
    const TypeSourceInfo *Written = writtenTypeOf(S);
    if (!Written || !Macro.empty())
      return;
    TypeLoc Element = Written->getTypeLoc();
    while (Element.getNextTypeLoc())
      Element = Element.getNextTypeLoc();
    if (Element.getBeginLoc().isMacroID() &&
        ASTContext::hasSameUnqualifiedType(Element.getType(), Type))
      Macro = Lexer::getSourceText(
          CharSourceRange::getTokenRange(Element.getSourceRange()),
          Context.getSourceManager(), Context.getLangOpts());
  });
  return Macro.empty() ? spellType(Type, Holder) : Macro;
}

} // namespace cudalint
