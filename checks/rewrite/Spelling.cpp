#include "checks/rewrite/Spelling.h"
#include "checks/analysis/Source.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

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

std::string indentedLike(StringRef File, StringRef Text) {
  if (File.count("\n\t") <= File.count("\n  "))
    return Text.str();
  SmallVector<std::string> Lines;
  for (StringRef Line : llvm::split(Text, '\n')) {
    std::string &Indented = Lines.emplace_back();
    while (Line.consume_front("  "))
      Indented += '\t';
    Indented += Line;
  }
  return llvm::join(Lines, "\n");
}

} // namespace cudalint
