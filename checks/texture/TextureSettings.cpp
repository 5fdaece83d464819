#include "checks/texture/TextureSettings.h"
#include "checks/analysis/ast/Index.h"
#include "checks/rewrite/edit/Editor.h"

using namespace clang;

namespace cudalint {

/// The value of arithmetic on numbers that are written in place. A named
/// constant may have other uses.
static std::optional<double> literalValue(const Expr *E,
                                          const ASTContext &Context) {
  bool InPlace = true;
  forEachStatement(E, [&](const Stmt *Part) {
    if (isa<IntegerLiteral, FloatingLiteral>(Part))
      InPlace &=
          Part->getBeginLoc().isFileID() ||
          Context.getSourceManager().isMacroArgExpansion(Part->getBeginLoc());
    else
      InPlace &= isa<ParenExpr, CastExpr, BinaryOperator>(Part);
  });
  llvm::APFloat Value(0.0);
  if (!InPlace || !E->EvaluateAsFloat(Value, Context))
    return std::nullopt;
  return Value.convertToDouble();
}

RewriteResult correctScale(const Expr *Product, double Wrong, int64_t Right,
                           const ASTContext &Context) {
  Editor Edits(Context);
  const std::string Literal =
      std::to_string(Right) +
      (Product->getType()->isSpecificBuiltinType(BuiltinType::Float) ? ".0f"
                                                                     : ".0");
  const Fix Draft{
      .Rewrite = CorrectScale.str(),
      .Title = "multiply by " + std::to_string(Right),
      .Assumes = {{Assumption::Behaviour,
                   "changes the product, and assumes that it is "
                   "meant to give back the texels' integers"},
                  {Assumption::Build, "assumes that no other build or launch "
                                      "reads texels of another type"}}};
  // `v * 65535 / 2.0` has its factor in two parts.
  double Factor = 1;
  for (const auto *Part = dyn_cast<BinaryOperator>(Product);
       Part && Part->isMultiplicativeOp();
       Part = dyn_cast<BinaryOperator>(Part->getLHS()->IgnoreImpCasts())) {
    const bool Multiplies = Part->getOpcode() == BO_Mul;
    if (Part == Product && Multiplies &&
        literalValue(Part->getLHS(), Context) == Wrong) {
      Edits.replace(Part->getLHS()->getSourceRange(), Literal);
      return Edits.finish(Draft);
    }
    const auto Constant = literalValue(Part->getRHS(), Context);
    if (!Constant)
      break;
    Factor = Multiplies ? Factor * *Constant : Factor / *Constant;
    if (Factor != Wrong)
      continue;
    if (Multiplies)
      Edits.replace({Part->getRHS()->getBeginLoc(), Product->getEndLoc()},
                    Literal);
    else
      Edits.replace({Part->getOperatorLoc(), Product->getEndLoc()},
                    "* " + Literal);
    return Edits.finish(Draft);
  }
  return Refusal{Draft.Rewrite, "the factor is not written in the product"};
}

RewriteResult spellOutClamp(ArrayRef<const Expr *> Modes,
                            const ASTContext &Context) {
  Editor Edits(Context);
  for (const Expr *Mode : Modes) {
    Mode = Mode->IgnoreParenImpCasts();
    for (const BinaryOperator *Chain = nullptr;
         (Chain = dyn_cast<BinaryOperator>(Mode)) && Chain->isAssignmentOp();)
      Mode = Chain->getRHS()->IgnoreParenImpCasts();
    const auto *Name = dyn_cast<DeclRefExpr>(Mode);
    if (!Name || !isa<EnumConstantDecl>(Name->getDecl()) ||
        Context.getSourceManager().isMacroBodyExpansion(Name->getLocation()))
      Edits.refuse("the mode is not written in place");
    else
      Edits.replace(Name->getLocation(),
                    Name->getDecl()->getName().starts_with("CU_")
                        ? "CU_TR_ADDRESS_MODE_CLAMP"
                        : "cudaAddressModeClamp");
  }
  return Edits.finish(
      {.Rewrite = SpellOutClamp.str(),
       .Title = "ask for the clamping that takes place",
       .Assumes = {{Assumption::Behaviour,
                    "assumes that the texture was not meant to repeat"},
                   {Assumption::Build, "assumes that no other build or caller "
                                       "normalizes its coordinates"}}});
}

} // namespace cudalint
