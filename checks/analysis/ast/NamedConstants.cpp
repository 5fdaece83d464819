#include "checks/analysis/ast/NamedConstants.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

static std::optional<NamedConstant> fromDeclaration(const Expr *Name,
                                                    const ASTContext &Context) {
  const ValueDecl *Named = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Name))
    Named = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(Name))
    Named = Member->getMemberDecl();
  if (!Named || isLibrary(Named) || Named->getParentFunctionOrMethod())
    return std::nullopt;
  const auto *Variable = dyn_cast<VarDecl>(Named);
  if (!isa<EnumConstantDecl>(Named) &&
      !(Variable && Variable->getType().isConstQualified() &&
        Variable->getAnyInitializer()))
    return std::nullopt;
  // The instantiations of a template's member share their location.
  std::string Qualified;
  llvm::raw_string_ostream Stream(Qualified);
  Named->getNameForDiagnostic(Stream, Context.getPrintingPolicy(), true);
  const bool IsPlain =
      Named->getDeclContext()->getRedeclContext()->isFileContext();
  return NamedConstant{{Named->getLocation(), Qualified},
                       IsPlain ? textOf(Name, Context) : ""};
}

/// Whether a token comes from the body of a macro without arguments.
static bool isInObjectMacro(SourceLocation Where,
                            const SourceManager &Sources) {
  const CharSourceRange Use = Sources.getImmediateExpansionRange(Where);
  return Use.getBegin() == Use.getEnd() &&
         !Sources.isInSystemHeader(Sources.getSpellingLoc(Where));
}

static std::optional<NamedConstant> fromMacro(const Expr *E,
                                              const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const auto Length = [&](SourceLocation Token) {
    return static_cast<int>(Lexer::MeasureTokenLength(
        Sources.getSpellingLoc(Token), Sources, Context.getLangOpts()));
  };
  std::optional<NamedConstant> Found;
  bool Whole = true;
  SourceLocation End = E->getEndLoc();
  for (SourceLocation Begin = E->getBeginLoc(); Begin.isMacroID();) {
    if (Sources.isMacroArgExpansion(Begin)) {
      Begin = Sources.getImmediateSpellingLoc(Begin);
      End = Sources.getImmediateSpellingLoc(End);
      continue;
    }
    Whole = Whole && End.isMacroID() &&
            Sources.getFileID(Begin) == Sources.getFileID(End) &&
            Sources.isAtStartOfImmediateMacroExpansion(Begin) &&
            Sources.isAtEndOfImmediateMacroExpansion(
                End.getLocWithOffset(Length(End)));
    // The outermost name that stands for just this number is the one to use.
    if (isInObjectMacro(Begin, Sources) && (Whole || !Found)) {
      const std::string Name =
          Lexer::getImmediateMacroName(Begin, Sources, Context.getLangOpts())
              .str();
      Found = {{Sources.getSpellingLoc(E->getBeginLoc()), Name},
               Whole ? Name : ""};
    }
    End = Begin = Sources.getImmediateExpansionRange(Begin).getBegin();
  }
  return Found;
}

std::optional<NamedConstant> namedConstantOf(const Expr *E,
                                             const ASTContext &Context) {
  if (!E->isPRValue() ||
      !(E->getType()->isArithmeticType() || E->getType()->isEnumeralType()))
    return std::nullopt;
  if (const auto *Read = dyn_cast<ImplicitCastExpr>(E))
    return Read->getCastKind() == CK_LValueToRValue
               ? fromDeclaration(Read->getSubExpr()->IgnoreParens(), Context)
               : std::nullopt;
  if (isa<DeclRefExpr, MemberExpr>(E))
    return fromDeclaration(E, Context);
  if (isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr, CharacterLiteral,
          UnaryExprOrTypeTraitExpr>(E))
    return fromMacro(E, Context);
  if (!isa<ParenExpr>(E) || !E->getBeginLoc().isMacroID())
    return std::nullopt;
  // What a macro computes from its function's own constants is not fixed.
  std::optional<NamedConstant> Found = fromMacro(E, Context);
  bool Local = false;
  forEach<DeclRefExpr>(E, [&](const DeclRefExpr *Reference) {
    Local |= Reference->getDecl()->getParentFunctionOrMethod() != nullptr;
  });
  if (!Found || Found->Spelling.empty() || Local || !E->isEvaluatable(Context))
    return std::nullopt;
  return Found;
}

} // namespace cudalint
