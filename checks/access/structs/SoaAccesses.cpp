// Rewrites the expressions that name elements. Only punctuation and member
// names are edited, so an index keeps its text and may itself be rewritten.

#include "checks/access/structs/SoaConversion.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Intrinsics.h"
#include "checks/rewrite/legality/Mutation.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

SourceLocation SoaConversion::written(SourceLocation Token) {
  const SourceManager &Sources = Context.getSourceManager();
  while (Token.isMacroID() && Sources.isMacroArgExpansion(Token))
    Token = Sources.getImmediateSpellingLoc(Token);
  if (Token.isMacroID())
    Edits.refuseInMacro();
  return Token;
}

SourceLocation SoaConversion::leftBracket(const ArraySubscriptExpr *Subscript) {
  const SourceLocation Base = written(Subscript->getBase()->getEndLoc());
  const auto Next = Lexer::findNextToken(Base, Context.getSourceManager(),
                                         Context.getLangOpts());
  if (Next && Next->is(tok::l_square))
    return Next->getLocation();
  Edits.refuseInMacro();
  return Base;
}

void SoaConversion::followElement(const Expr *Start, Part Named) {
  if (const auto *Size = dyn_cast_or_null<UnaryExprOrTypeTraitExpr>(
          Code.parent(Code.outermost(Start)));
      Size && Size->getKind() == UETT_SizeOf && !Arrays.isTemplate())
    return Edits.replace(Size->getSourceRange(),
                         "sizeof(" + Arrays.spell(Arrays.element()) + ")");
  if (const auto *Star = dyn_cast<UnaryOperator>(Start)) {
    if (!isa<DeclRefExpr, ParenExpr>(Star->getSubExpr()->IgnoreImpCasts()))
      return cannotFollow(Start);
    Edits.replace(written(Star->getOperatorLoc()), "");
    if (const auto *Parens = dyn_cast<ParenExpr>(Code.parent(Star));
        Parens && Parens->getLParen().isFileID() &&
        isa<MemberExpr>(Code.parent(Parens))) {
      Edits.replace(Parens->getLParen(), "");
      Edits.replace(Parens->getRParen(), "");
    }
  }

  // Goes down the members and their subscripts as far as the struct is split.
  Named.Whole = Start;
  while (Named.Whole == Start || Arrays.isSplit(Named.Whole->getType())) {
    const Stmt *Around =
        Code.parent(Named.Whole == Start ? Code.outermost(Start) : Named.Whole);
    const auto *Member = dyn_cast<MemberExpr>(Around);
    const auto *Item = dyn_cast_or_null<ArraySubscriptExpr>(
        Named.Whole->getType()->isArrayType() ? Code.parent(Around) : nullptr);
    if (Member && isa<FieldDecl>(Member->getMemberDecl())) {
      if (Named.Dot.isInvalid())
        Named.Dot = written(Member->getOperatorLoc());
      Named.Members += "." + Member->getMemberDecl()->getNameAsString();
      Named.Whole = Member;
    } else if (Item && Item->getLHS() == Around &&
               !Item->getIdx()->HasSideEffects(Context, false)) {
      Named.InArray = true;
      Named.Whole = Item;
    } else {
      break;
    }
  }

  const Expr *E = Code.outermost(Named.Whole);
  const auto *Address = dyn_cast<UnaryOperator>(Code.parent(E));
  const FunctionDecl *Holder = Code.holder(Start);
  if (Named.Dot.isInvalid() && Address && Address->getOpcode() == UO_AddrOf) {
    Edits.replace(written(Address->getOperatorLoc()), "");
    pointTo(Named);
    followPointer(Address);
  } else if (runsOnHost(Holder) && !Holder->hasAttr<CUDADeviceAttr>()) {
    Edits.refuse("host code uses '" + textOf(Named.Whole, Context) + "'");
  } else if (Named.Whole->getType()->isArrayType() ||
             (Named.Dot.isInvalid() && Start->getType()->isPointerType())) {
    cannotFollow(Named.Whole);
  } else if (Arrays.isSplit(Named.Whole->getType())) {
    useStruct(Named);
  } else {
    useColumn(Named);
  }
}

void SoaConversion::useColumn(const Part &Named) {
  // A field's neighbours in memory change, so its address must stay its own.
  const Stmt *Around = Code.parent(Code.outermost(Named.Whole));
  if (const auto *Address = dyn_cast<UnaryOperator>(Around);
      Address && Address->getOpcode() == UO_AddrOf) {
    const auto *Call =
        dyn_cast_or_null<CallExpr>(Code.parent(Code.outermost(Address)));
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || !isLibrary(Callee) ||
        (intrinsicOf(Callee) != Intrinsic::Atomic && nameOf(Callee) != "__ldg"))
      return Edits.refuse("the address of '" + textOf(Named.Whole, Context) +
                          "' may be used to reach other fields");
  }
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Around);
      Cast && Cast->isGLValue())
    return cannotFollow(Named.Whole);

  const SourceRange Members(Named.Dot, written(Named.Whole->getEndLoc()));
  const std::string Text = Edits.text(Members);
  if (Named.Subscript) {
    Edits.replace(leftBracket(Named.Subscript), Text + "[");
    Edits.replace(Members, "");
  } else {
    Edits.replace(Members, "." + StringRef(Text).ltrim(".->").str() + "[0]");
  }
}

void SoaConversion::callWithIndex(const Part &Named, const std::string &Open,
                                  const std::string &Close) {
  const SourceLocation End = written(Named.Whole->getEndLoc());
  if (Named.Subscript) {
    Edits.replace(leftBracket(Named.Subscript), Open);
    Edits.replace(written(Named.Subscript->getRBracketLoc()), Close);
    if (Named.Dot.isValid())
      Edits.replace({Named.Dot, End}, "");
  } else if (Named.Dot.isValid()) {
    Edits.replace({Named.Dot, End}, Open + "0" + Close);
  } else {
    Edits.replace(End, Edits.text(End) + Open + "0" + Close);
  }
}

void SoaConversion::pointTo(const Part &Named) {
  if (!Named.Subscript)
    return;
  Arrays.addOffset();
  const bool Loose = isa<BinaryOperator, AbstractConditionalOperator>(
      Named.Subscript->getIdx()->IgnoreImpCasts());
  callWithIndex(Named, Loose ? " + (" : " + ", Loose ? ")" : "");
}

/// Whether a function that takes a const reference cannot tell a copy from the
/// element: nothing changes the element meanwhile, and no reference is kept.
bool SoaConversion::canPassCopy(const FunctionDecl *Callee) const {
  const auto Refers = [](QualType Type) {
    return Type->isPointerType() || Type->isReferenceType();
  };
  return Callee && !Refers(Callee->getReturnType()) &&
         llvm::none_of(Callee->parameters(),
                       [&](const ParmVarDecl *Parameter) {
                         const QualType Type = Parameter->getType();
                         return Refers(Type) &&
                                !Type->getPointeeType().isConstQualified();
                       }) &&
         llvm::none_of(Unit.index().reachableFrom(writtenForm(Callee)),
                       [](const FunctionDecl *Used) {
                         return isLibrary(Used) &&
                                intrinsicOf(Used) == Intrinsic::Barrier;
                       });
}

void SoaConversion::useStruct(const Part &Named) {
  const Expr *E = Code.outermost(Named.Whole);
  const Stmt *Around = Code.parent(E);
  if (Named.InArray)
    return cannotFollow(Named.Whole);

  const ParmVarDecl *Parameter = parameterFor(E);
  const FunctionDecl *Callee = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(Around))
    Callee = Call->getDirectCallee();
  else if (const auto *Member = dyn_cast<MemberExpr>(Around))
    Callee = Member->getMemberDecl()->getAsFunction();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const auto *Construction = dyn_cast<CXXConstructExpr>(Around);
  const bool Assigns = Method && Method->isTrivial() &&
                       Method->getOverloadedOperator() == OO_Equal &&
                       isa<CXXOperatorCallExpr>(Around);
  // `+=` and its kin change all components of a vector, so all may be stored.
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Around);
  if (Operator && Operator->isAssignmentOp() && Operator->getArg(0) == E &&
      (Assigns || isLibrary(E->getType()->getAsRecordDecl())))
    return assign(Named, Operator);

  if (Assigns ||
      (Construction && Construction->getConstructor()->isTrivial()) ||
      ((Parameter || (Method && Method->isConst())) && canPassCopy(Callee))) {
    callWithIndex(
        Named, "." + Arrays.load(Named.Members, Named.Whole->getType()) + "(",
        ")");
    return;
  }
  const VarDecl *Reference = Parameter ? Parameter : Code.initializedBy(E);
  if (!Reference || isLibrary(Reference) || Named.Dot.isValid() || Operator)
    return cannotFollow(Named.Whole);
  pointTo(Named);
  join(Reference);
}

void SoaConversion::assign(const Part &Named,
                           const CXXOperatorCallExpr *Assignment) {
  const Expr *Outer = Code.outermost(Assignment);
  if (isa<Expr, ReturnStmt, DeclStmt>(Code.parent(Outer)) ||
      isa<ParenExpr>(Assignment->getArg(0)))
    return Edits.refuse("the result of '" + textOf(Assignment, Context) +
                        "' is used");
  // An assignment evaluates its right side first; a call may not.
  if (Named.Subscript)
    forEach<DeclRefExpr>(Assignment, [&](const DeclRefExpr *Use) {
      const auto *Variable = dyn_cast<VarDecl>(Use->getDecl());
      const auto InValue = [&](const Expr *Mention) {
        const Stmt *S = Mention;
        while (S && S != Assignment->getArg(1))
          S = Code.parent(S);
        return S != nullptr;
      };
      if (Variable && llvm::any_of(Code.of(Variable), InValue) &&
          !InValue(Use) && mayChange(Assignment, Variable) &&
          !converts(Variable))
        Edits.refuse("'" + textOf(Assignment, Context) +
                     "' depends on the order of evaluation");
    });

  if (Assignment->getOperator() != OO_Equal) {
    const QualType Type = Named.Whole->getType().getCanonicalType();
    const FunctionDecl *Holder = writtenForm(Code.holder(Assignment));
    std::string &Name = Temporaries[Holder];
    if (Name.empty())
      Name = Edits.freshName("v", Holder);
    callWithIndex(Named, "." + Arrays.update(Named.Members, Type) + "(",
                  ", [&](" + Arrays.spell(Type) + " &" + Name + ") { " + Name);
    Edits.insertAfter(Assignment->getArg(1)->getEndLoc(), "; })");
    return;
  }
  const std::string Open =
      "." + Arrays.store(Named.Members, Named.Whole->getType()) + "(";
  const SourceLocation Equals = written(Assignment->getOperatorLoc());
  const SourceLocation End = written(Named.Whole->getEndLoc());
  if (Named.Subscript) {
    Edits.replace(leftBracket(Named.Subscript), Open);
    Edits.replace({written(Named.Subscript->getRBracketLoc()), Equals}, ",");
  } else if (Named.Dot.isValid()) {
    Edits.replace({Named.Dot, Equals}, Open + "0,");
  } else {
    Edits.replace({End, Equals}, Edits.text(End) + Open + "0,");
  }
  Edits.insertAfter(Assignment->getArg(1)->getEndLoc(), ")");
}

} // namespace cudalint
