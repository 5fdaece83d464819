// pitch-unit: multiplies by the element size, or takes that factor out.
//
//   cudaMemset2D(image, pitch, 0, width, height);
//
//   cudaMemset2D(image, pitch, 0, width * sizeof(float), height);

#include "checks/analysis/ast/Source.h"
#include "checks/pitch/PitchElements.h"
#include "checks/pitch/PitchFixes.h"
#include "checks/rewrite/edit/Spelling.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

static bool isSizeOf(const Expr *E) {
  const auto *Trait =
      dyn_cast<UnaryExprOrTypeTraitExpr>(E->IgnoreParenImpCasts());
  return Trait && Trait->getKind() == UETT_SizeOf;
}

/// The other operand, if `E` is `x * sizeof(T)`, `sizeof(T) * x` or, for
/// `BO_Div`, `x / sizeof(T)`.
static const Expr *withoutSizeOf(const Expr *E, BinaryOperatorKind Operator) {
  const auto *Binary = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  if (!Binary || Binary->getOpcode() != Operator)
    return nullptr;
  if (isSizeOf(Binary->getRHS()))
    return Binary->getLHS();
  return Operator == BO_Mul && isSizeOf(Binary->getLHS()) ? Binary->getRHS()
                                                          : nullptr;
}

/// Whether every call that gets the expression's value needs the same change.
static bool isWrongEverywhere(Program &Unit, const WrongUnit &Fault,
                              ArrayRef<WrongUnit> All) {
  const SourceRange Place = Fault.Given.Source->getSourceRange();
  const auto IsIt = [&](const Operand &Value) {
    return Value.Source && Value.Source->getSourceRange() == Place;
  };
  const std::vector<Transfer> Transfers = findTransfers(Unit.host());
  const auto TakesBytes = [&](const ApiCall &Call) {
    return Call.is(ApiKind::Allocate3D) ||
           llvm::any_of(Transfers, [&](const Transfer &Made) {
             return Made.Call == &Call && IsIt(Made.Width) &&
                    !Made.WidthInElements;
           });
  };
  return llvm::all_of(Unit.host().Calls, [&](const ApiCall &Call) {
    const bool Uses = llvm::any_of(Call.Arguments, [&](const auto &Passed) {
      return IsIt(Passed) ||
             llvm::any_of(llvm::make_second_range(Passed.Fields), IsIt);
    });
    const bool SameFault = llvm::any_of(All, [&](const WrongUnit &Other) {
      return Other.Call == Call.Site && Other.Path == Call.Path &&
             Other.Needs == Fault.Needs && IsIt(Other.Given);
    });
    // An extent that was too narrow to allocate with is too narrow to copy
    // with.
    return !Uses || SameFault ||
           (Fault.Needs == WrongUnit::NeedsBytes && Call.Site != Fault.Call &&
            Call.Site->getSourceRange() != Fault.Call->getSourceRange() &&
            TakesBytes(Call));
  });
}

/// Whether anything but the API may read the descriptor field that is set.
static bool hasOtherReaders(const WrongUnit &Fault) {
  const Stmt *Body = Fault.Path->Function->getBody();
  if (holds(Fault.Call, Fault.Given.Source))
    return false;
  bool Reads = !holds(Body, Fault.Given.Source);
  const auto IsExtent = [](QualType Type) {
    const RecordDecl *Record = Type.getNonReferenceType()->getAsRecordDecl();
    return Record && Record->getName() == "cudaExtent";
  };
  forEachStatement(Body, [&](const Stmt *S) {
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S)) {
      const auto *Member = dyn_cast<MemberExpr>(Cast->getSubExpr());
      Reads |=
          Cast->getCastKind() == CK_LValueToRValue && Member &&
          isLibrary(Member->getMemberDecl()) &&
          Member->getMemberDecl()->getName().contains_insensitive(Fault.Role);
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      Reads |= !(Callee && isLibrary(Callee)) &&
               llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
                 return IsExtent(Argument->getType());
               });
    }
  });
  return Reads || IsExtent(Fault.Path->Function->getReturnType());
}

static std::string sizeText(const WrongUnit &Fault, Editor &Edits) {
  const FunctionDecl *Holder = Fault.Path->Function;
  if (holds(Holder->getBody(), Fault.Given.Source))
    if (const std::string Type = spellElement(
            Fault.Element, Fault.Pointer ? Fault.Pointer : Fault.Call, Holder);
        !Type.empty())
      return "sizeof(" + Type + ")";
  if (Fault.Pointer && holds(Fault.Call, Fault.Given.Source) &&
      holds(Fault.Call, Fault.Pointer))
    return "sizeof(*" + asOperand(Fault.Pointer, Edits) + ")";
  Edits.refuse("the type of the elements has no name here");
  return "";
}

RewriteResult correctUnit(Program &Unit, const WrongUnit &Fault,
                          ArrayRef<WrongUnit> All) {
  const bool Multiply = Fault.Needs == WrongUnit::NeedsBytes;
  Fix Draft{.Rewrite = PitchUnit.str(),
            .Title = Multiply ? "multiply by the element size"
                              : "take the element size out",
            .Assumes = {{Assumption::Behaviour,
                         "changes the " + Fault.Role.str() + " for '" +
                             apiNameOf(Fault.Call->getDirectCallee()).str() +
                             "' on " + lineOf(Fault.Call, Unit.context())}}};
  const Expr *Given = Fault.Given.Source;
  if (!Given || isa<CompoundAssignOperator>(Given) ||
      !Given->getType()->isIntegerType())
    return Refusal{Draft.Rewrite, "no one expression gives the value"};
  if (Fault.Needs == WrongUnit::NeedsRows)
    return Refusal{Draft.Rewrite, "the element size may belong on the width"};
  if (!isWrongEverywhere(Unit, Fault, All))
    return Refusal{Draft.Rewrite, "the value is right for another call"};
  if (hasOtherReaders(Fault))
    Draft.Assumes.add(
        Assumption::Behaviour,
        "changes the value for all code that reads the descriptor");

  Editor Edits(Unit.context());
  std::string Text;
  if (const Expr *Rest = withoutSizeOf(Given, Multiply ? BO_Div : BO_Mul))
    Text = Edits.text(Rest);
  else
    Text = asFactor(Given, Edits) + (Multiply ? " * " : " / ") +
           sizeText(Fault, Edits);
  Edits.replace(Given->getSourceRange(), Text);
  return Edits.finish(std::move(Draft));
}

} // namespace cudalint
