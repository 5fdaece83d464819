#include "checks/rewrite/edit/Spelling.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace cudalint {

std::string spellType(QualType Type, const FunctionDecl *Holder) {
  if (Type.isNull())
    return "";
  const ASTContext &Context = Holder->getASTContext();
  if (writtenForm(Holder) == Holder) {
    // Outside the template, its parameter stands for nothing.
    const auto *Argument = Type->getAs<SubstTemplateTypeParmType>();
    return textOf(Argument ? Argument->getReplacementType() : Type, Context);
  }
  if (const auto *Argument = dyn_cast<SubstTemplateTypeParmType>(Type)) {
    const Decl *Owner = Argument->getAssociatedDecl();
    const auto *Template = dyn_cast<FunctionTemplateDecl>(Owner);
    const bool Own =
        declaresSameEntity(Owner, Holder) ||
        (Template &&
         declaresSameEntity(Template, Holder->getPrimaryTemplate())) ||
        Owner == dyn_cast<Decl>(Holder->getDeclContext());
    return Own ? Argument->getReplacedParameter()->getNameAsString() : "";
  }
  // Any other type that depends on the arguments differs between instances.
  if (Type->getAs<SubstTemplateTypeParmType>() ||
      isa_and_nonnull<ClassTemplateSpecializationDecl>(Type->getAsRecordDecl()))
    return "";
  const auto *Alias = Type->getAs<TypedefType>();
  return Alias && !Alias->getDecl()
                       ->getDeclContext()
                       ->getRedeclContext()
                       ->isFileContext()
             ? ""
             : textOf(Type, Context);
}

/// The variable or member in which a chain of subscripts and offsets starts.
static const DeclaratorDecl *rootOf(const Expr *E) {
  for (;;) {
    E = E->IgnoreParenImpCasts();
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
      E = Subscript->getBase();
    else if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      E = Unary->getSubExpr();
    else if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      E = Binary->getLHS();
    else
      return dyn_cast_or_null<DeclaratorDecl>(E->getReferencedDeclOfCallee());
  }
}

/// The words of a declaration that name a type, less pointers and qualifiers.
static TypeLoc specifierOf(const DeclaratorDecl *Declared) {
  TypeLoc Written = Declared && Declared->getTypeSourceInfo()
                        ? Declared->getTypeSourceInfo()->getTypeLoc()
                        : TypeLoc();
  while (Written && Written.getNextTypeLoc())
    Written = Written.getNextTypeLoc();
  return Written;
}

std::string spellElementType(const Expr *Site, const FunctionDecl *Holder) {
  const ASTContext &Context = Holder->getASTContext();
  const QualType Type = Site->getType().getLocalUnqualifiedType();
  if (const TypeLoc Written = specifierOf(rootOf(Site));
      Written && Written.getBeginLoc().isMacroID() &&
      ASTContext::hasSameUnqualifiedType(Written.getType(), Type)) {
    Editor Trial(Context);
    if (std::string Macro = Trial.text(Written.getSourceRange());
        !Trial.refused())
      return Macro;
  }
  return spellType(Type, Holder);
}

std::string asValueOf(const VarDecl *Variable, const Expr *Value,
                      std::string Text, Editor &Edits) {
  const QualType To = Variable->getType().getUnqualifiedType();
  const QualType From = Value->IgnoreImpCasts()->getType().getUnqualifiedType();
  const TypeLoc Written = specifierOf(Variable);
  if (To->getContainedAutoType() || !Written)
    return Text;
  if (To->isPointerType()) {
    if (!ASTContext::hasSameUnqualifiedType(
            To->getPointeeType(),
            QualType(From->getPointeeOrArrayElementType(), 0)))
      Edits.refuse("'" + Variable->getNameAsString() +
                   "' converts its pointer");
    return Text;
  }
  // An alias or a macro may stand for another type in another build.
  if (To == From && Written.getBeginLoc().isFileID())
    return Text;
  return "(" + Edits.text(Written.getSourceRange()) + ")" + Text;
}

std::string asFactor(const Expr *E, Editor &Edits) {
  const Expr *Written = E->IgnoreImplicit();
  const auto *Binary = dyn_cast<BinaryOperator>(Written);
  if (Binary && Binary->getOpcode() == BO_Mul)
    return Edits.text(E);
  return isa<ExplicitCastExpr>(Written) ? Edits.text(E) : asOperand(E, Edits);
}

std::string asOperand(const Expr *E, Editor &Edits) {
  const Expr *Written = E->IgnoreImplicit();
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Written);
  const bool Loose = isa<BinaryOperator, AbstractConditionalOperator,
                         UnaryOperator, CStyleCastExpr>(Written) ||
                     (Operator && Operator->isInfixBinaryOp());
  return Loose ? "(" + Edits.text(E) + ")" : Edits.text(E);
}

} // namespace cudalint
