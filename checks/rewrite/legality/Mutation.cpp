#include "checks/rewrite/legality/Mutation.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Memo.h"
#include "checks/analysis/cuda/Intrinsics.h"
#include "clang/Analysis/Analyses/ExprMutationAnalyzer.h"

using namespace clang;

namespace cudalint {

namespace {
/// Pairs a variable that can point with an expression that may set it.
using Settings = SmallVector<std::pair<const VarDecl *, const Stmt *>>;

/// By the statement that was analysed.
struct Known {
  std::map<const Stmt *, ExprMutationAnalyzer> Analyses;
  std::map<const Stmt *, Settings> Pointers;
};
} // namespace

bool isIndirect(QualType Type) {
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  if (Element->isPointerType() || Element->isReferenceType())
    return true;
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         (llvm::any_of(Class->fields(),
                       [](const FieldDecl *Field) {
                         return isIndirect(Field->getType());
                       }) ||
          llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
            return isIndirect(Base.getType());
          }));
}

/// What a function evaluates, if it only names some values and returns one.
/// That one comes last. Empty for any other function.
static SmallVector<const Expr *> formulaOf(const FunctionDecl *Function) {
  SmallVector<const Expr *> Parts;
  for (const Stmt *S = Function ? Function->getBody() : nullptr; S;) {
    if (const auto *Return = dyn_cast<ReturnStmt>(S);
        Return && Return->getRetValue()) {
      Parts.push_back(Return->getRetValue());
      return Parts;
    }
    if (const auto *If = dyn_cast<IfStmt>(S);
        If && !If->hasInitStorage() && !If->hasVarStorage()) {
      S = If->getNondiscardedCase(Function->getASTContext()).value_or(nullptr);
      continue;
    }
    const auto *Block = dyn_cast<CompoundStmt>(S);
    if (!Block || Block->body_empty())
      break;
    for (const Stmt *Before : llvm::drop_end(Block->body())) {
      const auto *Declared = dyn_cast<DeclStmt>(Before);
      const auto *Variable = Declared && Declared->isSingleDecl()
                                 ? dyn_cast<VarDecl>(Declared->getSingleDecl())
                                 : nullptr;
      if (!Variable || !Variable->hasLocalStorage() || !Variable->getInit() ||
          !Variable->getType()->isScalarType())
        return {};
      Parts.push_back(Variable->getInit());
    }
    S = Block->body_back();
  }
  return {};
}

bool isPure(const Expr *E, const ASTContext &Context) {
  llvm::SetVector<const Expr *> Parts;
  Parts.insert(E);
  bool Pure = true;
  for (size_t Next = 0; Pure && Next < Parts.size(); ++Next) {
    Pure =
        !Parts[Next]->HasSideEffects(Context, /*IncludePossibleEffects=*/false);
    // It stands for a destructor that is not trivial.
    forEach<CXXBindTemporaryExpr>(Parts[Next],
                                  [&](const Expr *) { Pure = false; });
    forEach<CXXConstructExpr>(Parts[Next], [&](const CXXConstructExpr *Made) {
      const CXXConstructorDecl *Constructor = Made->getConstructor();
      if (Constructor->isTrivial() || Constructor->isConstexpr())
        return;
      const auto *Body = dyn_cast_or_null<CompoundStmt>(Constructor->getBody());
      Pure &= Body && Body->body_empty();
      if (Pure)
        for (const CXXCtorInitializer *Init :
             cast<CXXConstructorDecl>(Constructor->getDefinition())->inits())
          Parts.insert(Init->getInit());
    });
    forEach<CallExpr>(Parts[Next], [&](const CallExpr *Call) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      const Intrinsic Meaning = intrinsicOf(Callee);
      if (builtinReadBy(Callee) ||
          (Meaning != Intrinsic::None && Meaning <= Intrinsic::Load))
        return;
      const SmallVector<const Expr *> Formula = formulaOf(Callee);
      Pure &= !Formula.empty();
      Parts.insert_range(Formula);
    });
  }
  return Pure;
}

static bool mentions(const Stmt *Scope, const VarDecl *Variable) {
  bool Found = false;
  forEach<DeclRefExpr>(Scope, [&](const DeclRefExpr *Reference) {
    Found |= Reference->getDecl() == Variable;
  });
  return Found;
}

/// Whether a method only works out a value, or finds an element behind a
/// pointer, as an accessor's subscript does.
static bool onlyLooks(const CallExpr *Call) {
  const SmallVector<const Expr *> Formula = formulaOf(Call->getDirectCallee());
  if (Formula.empty() || !llvm::all_of(Formula, [&](const Expr *Part) {
        return isPure(Part, Call->getDirectCallee()->getASTContext());
      }))
    return false;
  const auto *Element =
      dyn_cast<ArraySubscriptExpr>(Formula.back()->IgnoreParenImpCasts());
  return Call->isGLValue() ? Element && Element->getBase()
                                            ->IgnoreParenImpCasts()
                                            ->getType()
                                            ->isPointerType()
                           : Call->getType()->isArithmeticType() ||
                                 isa<CXXOperatorCallExpr>(Call);
}

/// Whether an object is named only to call such methods.
static bool isOnlyLookedAt(const Stmt *Scope, const VarDecl *Variable) {
  int Others = 0;
  forEachStatement(Scope, [&](const Stmt *S) {
    const auto *Reference = dyn_cast<DeclRefExpr>(S);
    const auto *Method = dyn_cast<CXXMemberCallExpr>(S);
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
    const Expr *Object = Method ? Method->getImplicitObjectArgument()
                         : Operator && Operator->getOperator() == OO_Subscript
                             ? Operator->getArg(0)
                             : nullptr;
    Others += Reference && Reference->getDecl() == Variable;
    const auto *Named =
        Object ? dyn_cast<DeclRefExpr>(Object->IgnoreParenImpCasts()) : nullptr;
    Others -=
        Named && Named->getDecl() == Variable && onlyLooks(cast<CallExpr>(S));
  });
  return Others == 0;
}

static bool changesByName(const Stmt *Scope, const VarDecl *Variable) {
  const QualType Type = Variable->getType().getNonReferenceType();
  if (const CXXRecordDecl *Class =
          Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
      Class && Class->hasDefinition() && Class->hasMutableFields())
    return mentions(Scope, Variable);
  // The analysis is slow, and a structured binding is used by other names.
  if (Type.isConstQualified() ||
      !(isa<DecompositionDecl>(Variable) || mentions(Scope, Variable)))
    return false;
  if (Type->isRecordType() && !isa<DecompositionDecl>(Variable) &&
      isOnlyLookedAt(Scope, Variable))
    return false;
  ASTContext &Context = Variable->getASTContext();
  return memoOf<Known>(Context)
      .Analyses.try_emplace(Scope, *Scope, Context)
      .first->second.isMutated(Variable);
}

/// Whether an expression makes use of where a variable is, and not only of the
/// value of it or of one of its parts.
static bool usesAddressOf(const Stmt *S, const VarDecl *Variable,
                          bool IsRead = false) {
  if (!S)
    return false;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    return !IsRead && Reference->getDecl() == Variable;
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    return llvm::any_of(Lambda->capture_inits(), [&](const Expr *Init) {
      return usesAddressOf(Init, Variable);
    });
  const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
  const auto *Copy = dyn_cast<CXXConstructExpr>(S);
  IsRead =
      (Cast && Cast->getCastKind() == CK_LValueToRValue) ||
      (Copy && Copy->getConstructor()->isTrivial()) ||
      (IsRead &&
       isa<ParenExpr, MemberExpr, ArraySubscriptExpr, ImplicitCastExpr>(S));
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return usesAddressOf(Child, Variable, IsRead);
  });
}

static Settings pointersSetIn(const Stmt *Body) {
  Settings Found;
  forEachStatement(Body, [&](const Stmt *S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *Declared : Declarations->decls())
        if (const auto *New = dyn_cast<VarDecl>(Declared))
          Found.emplace_back(New, New->getInit());
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const bool Points = Binary && Binary->getOpcode() == BO_Assign &&
                        isIndirect(Binary->getType());
    if (Points || isa<CallExpr>(S))
      forEach<DeclRefExpr>(
          Points ? Binary->getLHS() : S, [&](const DeclRefExpr *Reference) {
            const auto *Set = dyn_cast<VarDecl>(Reference->getDecl());
            if (Set && (Points || usesAddressOf(S, Set)))
              Found.emplace_back(Set, Points ? Binary->getRHS() : S);
          });
  });
  llvm::erase_if(Found, [](const auto &Entry) {
    return !isIndirect(Entry.first->getType());
  });
  return Found;
}

/// The local variables that may lead to `Variable`, directly or not.
static llvm::SetVector<const VarDecl *> aliasesOf(const VarDecl *Variable,
                                                  const Stmt *Body) {
  const auto [Entry, IsNew] =
      memoOf<Known>(Variable->getASTContext()).Pointers.try_emplace(Body);
  if (IsNew)
    Entry->second = pointersSetIn(Body);
  llvm::SetVector<const VarDecl *> Aliases;
  for (const auto &[Set, Value] : Entry->second)
    if (Set != Variable && usesAddressOf(Value, Variable))
      Aliases.insert(Set);
  for (size_t Next = 0; Next < Aliases.size(); ++Next)
    for (const auto &[Set, Value] : Entry->second)
      if (Set != Variable && mentions(Value, Aliases[Next]))
        Aliases.insert(Set);
  return Aliases;
}

llvm::SetVector<const VarDecl *> variablesUsedBy(const Stmt *S,
                                                 const FunctionDecl *Holder) {
  const auto NamedIn = [](const Stmt *Scope) {
    llvm::SetVector<const VarDecl *> Named;
    forEach<DeclRefExpr>(Scope, [&](const DeclRefExpr *Reference) {
      if (const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
          Variable && Variable->hasLocalStorage())
        Named.insert(Variable);
    });
    return Named;
  };
  llvm::SetVector<const VarDecl *> Used = NamedIn(S);
  if (llvm::any_of(Used, [](const VarDecl *Variable) {
        return !isa<ParmVarDecl>(Variable) && isIndirect(Variable->getType());
      }))
    for (const VarDecl *Other : NamedIn(Holder->getBody()))
      if (llvm::any_of(
              aliasesOf(Other, Holder->getBody()),
              [&](const VarDecl *Alias) { return Used.contains(Alias); }))
        Used.insert(Other);
  return Used;
}

static const Stmt *bodyAround(const VarDecl *Variable) {
  const auto *Function = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  return Function ? Function->getBody() : nullptr;
}

bool isReachedIndirectly(const Stmt *Scope, const VarDecl *Variable) {
  return llvm::any_of(
      aliasesOf(Variable, bodyAround(Variable)),
      [&](const VarDecl *Alias) { return mentions(Scope, Alias); });
}

bool mayChange(const Stmt *Scope, const VarDecl *Variable) {
  if (changesByName(Scope, Variable))
    return true;
  const Stmt *Body = bodyAround(Variable);
  if (!Body)
    return false;
  // A reference changes with what it refers to.
  bool Changes = false;
  if (Variable->getType()->isReferenceType() && Variable->isLocalVarDecl())
    forEach<DeclRefExpr>(Variable->getInit(), [&](const DeclRefExpr *Named) {
      const auto *Other = dyn_cast<VarDecl>(Named->getDecl());
      Changes |= Other && Other != Variable &&
                 usesAddressOf(Variable->getInit(), Other) &&
                 mayChange(Scope, Other);
    });
  return Changes || (Scope != Body && isReachedIndirectly(Scope, Variable) &&
                     changesByName(Body, Variable));
}

} // namespace cudalint
