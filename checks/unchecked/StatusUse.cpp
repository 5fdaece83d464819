#include "checks/unchecked/StatusUse.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Statuses.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cudalint {

/// Only its name tells a checker that is switched off from a way to discard.
static constexpr StringRef DiscardingWords[] = {
    "ignore", "discard", "unused", "nocheck", "no_check", "uncheck"};
static constexpr StringRef CheckingWords[] = {"check", "chk", "verify"};
/// How many functions deep a status is followed.
constexpr unsigned MaxDepth = 6;

static StatusUse follow(const Expr *Value, const Flow &In, Flows &Unit,
                        unsigned Depth);

static bool holdsAny(StringRef Name, ArrayRef<StringRef> Words) {
  return any_of(Words,
                [&](StringRef W) { return Name.contains_insensitive(W); });
}

static const VarDecl *variableOf(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  const auto *Name = E ? dyn_cast<DeclRefExpr>(E->IgnoreParens()) : nullptr;
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

const VarDecl *assignedBy(const Stmt *S) {
  const auto *Store = dyn_cast_or_null<BinaryOperator>(S);
  return Store && Store->getOpcode() == BO_Assign ? variableOf(Store->getLHS())
                                                  : nullptr;
}

static const Stmt *parentBeyondParens(const Stmt *S, const Flow &In) {
  do
    S = In.parent(S);
  while (isa_and_nonnull<ParenExpr>(S));
  return S;
}

bool isPrivate(const VarDecl *Variable, const Flow &In) {
  if (!Variable->hasLocalStorage() || !Variable->getType()->isScalarType() ||
      Variable->getType().isVolatileQualified() ||
      Variable->hasAttr<CleanupAttr>() ||
      Variable->getDeclContext() != In.function())
    return false;
  bool Escapes = false;
  forEach<DeclRefExpr>(In.function()->getBody(), [&](const DeclRefExpr *Name) {
    if (Name->getDecl() != Variable)
      return;
    const Stmt *User = parentBeyondParens(Name, In);
    const auto *Cast = dyn_cast_or_null<CastExpr>(User);
    Escapes |= Name->refersToEnclosingVariableOrCapture() ||
               !(assignedBy(User) == Variable ||
                 (Cast && Cast->getCastKind() == CK_LValueToRValue));
    for (; User; User = In.parent(User))
      Escapes |= isa<CXXCatchStmt>(User) &&
                 Variable->getLocation() < User->getBeginLoc();
  });
  return !Escapes;
}

/// Under NDEBUG, what only `assert` reads looks unread.
static bool hasHiddenAssert(const Flow &In, const VarDecl *Variable) {
  const llvm::Regex Test("assert *\\(([^;]*[^[:alnum:]_;])?" +
                         llvm::Regex::escape(Variable->getName()) +
                         "[^[:alnum:]_]");
  return !Variable->getName().empty() &&
         sourceOf(In.function()).contains("assert") &&
         llvm::none_of(In.steps(),
                       [&](const FlowStep &S) {
                         return variableOf(S.Statement) == Variable &&
                                isInsideAssert(S.Statement,
                                               Variable->getASTContext());
                       }) &&
         Test.match(sourceOf(In.function()));
}

/// A function that gives up for another reason owes no look at the status.
static bool returnsFailure(const Stmt *S, const Flow &In) {
  const auto *Return = dyn_cast_or_null<ReturnStmt>(S);
  const Expr *Value = Return ? Return->getRetValue() : nullptr;
  bool IsNonZero = false;
  if (!Value || Value->containsErrors() || !Value->getType()->isScalarType() ||
      !Value->EvaluateAsBooleanCondition(IsNonZero,
                                         In.function()->getASTContext()))
    return false;
  const QualType Type = Value->getType();
  return Type->isBooleanType() || Type->isPointerType() ? !IsNonZero
                                                        : IsNonZero;
}

static void addNames(const Stmt *Root, llvm::DenseSet<const Decl *> &Names) {
  forEachStatement(Root, [&](const Stmt *S) {
    if (const VarDecl *Variable = variableOf(S))
      Names.insert(Variable);
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      Names.insert(Member->getMemberDecl());
  });
}

static llvm::DenseSet<const Decl *> outputsOf(const Stmt *Call) {
  llvm::DenseSet<const Decl *> Names;
  forEach<UnaryOperator>(Call, [&](const UnaryOperator *Operator) {
    if (Operator->getOpcode() == UO_AddrOf)
      addNames(Operator, Names);
  });
  return Names;
}

static StatusUse followVariable(const VarDecl *Variable, const Expr *Value,
                                const Stmt *Store, const Flow &In) {
  if (Variable->hasAttr<UnusedAttr>())
    return {UseKind::Discarded};
  if (!isPrivate(Variable, In) || hasHiddenAssert(In, Variable))
    return {};
  const Stmt *Overwrite = nullptr;
  const auto Access = [&](const FlowStep &S) {
    if (assignedBy(S.Statement) == Variable && S.Statement != Store) {
      Overwrite = Overwrite ? Overwrite : S.Statement;
      return Meaning::Stop;
    }
    if (S.Statement == Value)
      return Meaning::Stop;
    const auto *Load = dyn_cast_or_null<ImplicitCastExpr>(S.Statement);
    return Load && variableOf(Load->getSubExpr()) == Variable
               ? Meaning::Goal
               : Meaning::Nothing;
  };
  if (!In.search(Value, Access).Goal)
    return {Overwrite ? UseKind::Overwritten : UseKind::NeverRead, Store,
            Variable, Overwrite};

  // A branch on what guarded the call, on what the call wrote or on another
  // status may well go one way whenever the call fails.
  llvm::DenseSet<const Decl *> Related = outputsOf(Value);
  for (const Stmt *S = Store; S; S = In.parent(S))
    if (const auto *If = dyn_cast<IfStmt>(S))
      addNames(If->getCond(), Related);
    else if (const auto *Switch = dyn_cast<SwitchStmt>(S))
      addNames(Switch->getCond(), Related);
  const Stmt *Miss = In.findMiss(
      Value,
      [&](const FlowStep &S) {
        return returnsFailure(S.Statement, In) ? Meaning::Goal : Access(S);
      },
      [&](const Stmt *Condition) {
        llvm::DenseSet<const Decl *> Tested;
        addNames(Condition, Tested);
        bool Found = llvm::any_of(
            Tested, [&](const Decl *Name) { return Related.contains(Name); });
        forEach<Expr>(Condition, [&](const Expr *Part) {
          Found |= statusKindOf(Part->getType()) != nullptr;
        });
        return Found;
      });
  if (!Miss)
    return {};
  return {isa<Expr>(Miss) ? UseKind::Overwritten : UseKind::Skipped, Store,
          Variable, Miss};
}

/// `Read`, `Returned` or `Ignored`.
static UseKind useOfParameter(const FunctionDecl *Function, unsigned Number,
                              Flows &Unit, unsigned Depth) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const Flow *Body = isLibrary(Function) ? nullptr : Unit.of(Function);
  if (!Body || Depth > MaxDepth || Number >= Function->getNumParams() ||
      Function->isInvalidDecl() || Function->isNoReturn() ||
      (Method && Method->isVirtual()))
    return UseKind::Read;
  const ParmVarDecl *Parameter = Body->function()->getParamDecl(Number);
  UseKind Result =
      hasHiddenAssert(*Body, Parameter) ? UseKind::Read : UseKind::Ignored;
  forEach<DeclRefExpr>(
      Body->function()->getBody(), [&](const DeclRefExpr *Use) {
        if (Use->getDecl() != Parameter || Result == UseKind::Read ||
            assignedBy(parentBeyondParens(Use, *Body)) == Parameter)
          return;
        const StatusUse Next = Use->refersToEnclosingVariableOrCapture()
                                   ? StatusUse{}
                                   : follow(Use, *Body, Unit, Depth + 1);
        if (Next.isSeen())
          Result = Next.Outcome;
      });
  return Result;
}

static StatusUse followArgument(const Expr *Argument, const CallExpr *Call,
                                const Flow &In, Flows &Unit, unsigned Depth) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  unsigned Number = llvm::find(Call->arguments(), Argument) - Call->arg_begin();
  if (!Callee)
    return {};
  if (isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Callee))
    --Number;
  const UseKind Inside = useOfParameter(Callee, Number, Unit, Depth);
  if (Inside == UseKind::Read)
    return {};
  if (holdsAny(nameOf(Callee), DiscardingWords))
    return {UseKind::Discarded};
  if (Inside == UseKind::Returned)
    if (StatusUse Use = follow(Call, In, Unit, Depth);
        Use.Outcome != UseKind::Dropped)
      return Use;
  return {.Outcome = UseKind::Ignored,
          .Carrier = Call,
          .Checker = Callee->getNameAsString(),
          .CheckerAt = writtenForm(Callee)->getLocation()};
}

static StatusUse followVoidCast(const CastExpr *Cast,
                                const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation At = Cast->getBeginLoc();
  if (!Sources.isMacroBodyExpansion(At) ||
      !Sources.isMacroArgExpansion(Cast->IgnoreParenCasts()->getEndLoc()))
    return {UseKind::Discarded};
  const StringRef Macro =
      Lexer::getImmediateMacroName(At, Sources, Context.getLangOpts());
  if (!holdsAny(Macro, CheckingWords) || holdsAny(Macro, DiscardingWords))
    return {UseKind::Discarded};
  return {.Outcome = UseKind::Ignored,
          .Checker = Macro.str(),
          .CheckerAt = Sources.getSpellingLoc(At)};
}

static const Stmt *conditionOf(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return Do->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getCond();
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(S))
    return Choice->getCond();
  return nullptr;
}

static StatusUse follow(const Expr *Value, const Flow &In, Flows &Unit,
                        unsigned Depth) {
  const VarDecl *Variable = nullptr;
  const Stmt *Store = nullptr;
  for (const Expr *Carrier = Value;;) {
    const Stmt *User = In.parent(Carrier);
    if (!User || conditionOf(User) == Carrier)
      return {};
    if (isa<ReturnStmt, CoreturnStmt>(User))
      return {UseKind::Returned};
    if (const auto *Call = dyn_cast<CallExpr>(User))
      return Variable ? StatusUse{}
                      : followArgument(Carrier, Call, In, Unit, Depth);
    if (const auto *Declarations = dyn_cast<DeclStmt>(User)) {
      for (const Decl *Declared : Declarations->decls())
        if (const auto *Target = dyn_cast<VarDecl>(Declared))
          if (Target->getInit() == Carrier && !Variable)
            return followVariable(Target, Value, User, In);
      return {};
    }
    if (const auto *Cast = dyn_cast<CastExpr>(User);
        Cast && Cast->getCastKind() == CK_ToVoid)
      return followVoidCast(Cast, In.function()->getASTContext());
    if (isa<CompoundStmt>(User) &&
        cast<CompoundStmt>(User)->body_back() == Carrier)
      if (const auto *Block = dyn_cast_or_null<StmtExpr>(In.parent(User))) {
        Carrier = Block;
        continue;
      }
    const auto *Comma = dyn_cast<BinaryOperator>(User);
    if (Comma && !Comma->isCommaOp())
      Comma = nullptr;
    if (!isa<Expr>(User) || (Comma && Comma->getLHS() == Carrier))
      return Variable ? followVariable(Variable, Value, Store, In)
                      : StatusUse{UseKind::Dropped, Carrier};
    if (assignedBy(User) && !Variable) {
      Variable = assignedBy(User);
      Store = User;
    } else if (!Comma &&
               !isa<ParenExpr, CastExpr, FullExpr, MaterializeTemporaryExpr,
                    ConditionalOperator>(User)) {
      return {};
    }
    Carrier = cast<Expr>(User);
  }
}

StatusUse useOf(const Expr *Value, const Flow &In, Flows &Unit) {
  return follow(Value, In, Unit, 0);
}

bool readsParameter(const FunctionDecl *Function, unsigned Number,
                    Flows &Unit) {
  return useOfParameter(Function, Number, Unit, 0) == UseKind::Read;
}

const ValueDecl *filledThrough(const Expr *Argument) {
  const Expr *Object = Argument->IgnoreParenCasts();
  const auto *Address = dyn_cast<UnaryOperator>(Object);
  if (Address && Address->getOpcode() == UO_AddrOf)
    Object = Address->getSubExpr()->IgnoreParenCasts();
  else if (!Object->getType()->isPointerType() ||
           !Object->getType()->getPointeeType()->isPointerType())
    return nullptr;
  while (const auto *Element = dyn_cast<ArraySubscriptExpr>(Object))
    Object = Element->getBase()->IgnoreParenCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(Object))
    return Member->getMemberDecl();
  return variableOf(Object);
}

bool isOutputTested(const CallExpr *Call, const Flow &In, bool AnyType) {
  llvm::DenseSet<const Decl *> Tested;
  addNames(In.nextCondition(Call), Tested);
  In.search(Call, [&](const FlowStep &S) {
    const auto *Return = dyn_cast_or_null<ReturnStmt>(S.Statement);
    if (Return && Return->getRetValue() &&
        Return->getRetValue()->isKnownToHaveBooleanValue())
      addNames(Return, Tested);
    return Return || S.Callee ? Meaning::Stop : Meaning::Nothing;
  });
  return llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
    const ValueDecl *Output = filledThrough(Argument);
    const auto *Variable = dyn_cast_or_null<VarDecl>(Output);
    const bool IsUnset = Variable && Variable->isLocalVarDecl() &&
                         Variable->hasLocalStorage() && !Variable->hasInit();
    return Output && !IsUnset && Tested.contains(Output) &&
           (AnyType ||
            Output->getType().getNonReferenceType()->isPointerType());
  });
}

} // namespace cudalint
