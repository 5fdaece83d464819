// Follows a buffer through the variables, calls and launches of a unit.

#include "checks/access/structs/SoaConversion.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/HostTrace.h"
#include "checks/rewrite/edit/Spelling.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

SoaConversion::SoaConversion(Program &Unit, const Mentions &Code,
                             QualType Element, Reach Extent)
    : Unit(Unit), Context(Unit.context()), Code(Code), Extent(Extent),
      Edits(Context), Arrays(Element, Context, Edits) {}

void SoaConversion::cannotFollow(const Expr *E) {
  const auto *Around = dyn_cast_or_null<Expr>(Code.parent(Code.outermost(E)));
  while (Around && isa<ImplicitCastExpr>(Around) &&
         isa_and_nonnull<Expr>(Code.parent(Around)))
    Around = cast<Expr>(Code.parent(Around));
  const auto *Call = dyn_cast_or_null<CallExpr>(Around);
  const unsigned Line =
      Context.getSourceManager().getExpansionLineNumber(E->getBeginLoc());
  if (Call && Call->getDirectCallee())
    Edits.refuse(formatv("'{0}' is handed to '{1}' on line {2}",
                         textOf(E, Context),
                         Call->getDirectCallee()->getNameAsString(), Line));
  else
    Edits.refuse(formatv("'{0}' on line {1} needs the structs as they are",
                         textOf(Around ? Around : E, Context), Line));
}

/// A unit with `main` is taken to be the one that uses what only it declares,
/// as others would need its struct. They need none for a `void *`.
bool SoaConversion::isPrivateToUnit(const NamedDecl *Declaration) const {
  if (typeOf(current())->isVoidPointerType() &&
      !Declaration->isCXXClassMember())
    return !Declaration->isExternallyVisible();
  const auto InMainFile = [&](const Decl *Declared) {
    return Context.getSourceManager().isInMainFile(Declared->getLocation());
  };
  return !Declaration->isExternallyVisible() ||
         (llvm::all_of(Declaration->redecls(), InMainFile) &&
          llvm::any_of(Unit.index().functions(), [](const auto &Defined) {
            return Defined.first->isMain();
          }));
}

bool SoaConversion::isPointerToElement(QualType Type) const {
  return (Type->isPointerType() || Type->isLValueReferenceType()) &&
         Arrays.isElement(Type->getPointeeType());
}

void SoaConversion::join(const DeclaratorDecl *Variable) {
  Variable = Mentions::asWritten(Variable);
  Variables.try_emplace(Mentions::keyOf(Variable), Variable);
}

static bool isCaptured(const Expr *Mention) {
  const auto *Name = dyn_cast<DeclRefExpr>(Mention);
  return Name && Name->refersToEnclosingVariableOrCapture();
}

void SoaConversion::convert(const DeclaratorDecl *Start) {
  join(Start);
  while (Followed < Variables.size() && !Edits.refused()) {
    const DeclaratorDecl *Variable = (Variables.begin() + Followed++)->second;
    const std::string Name = "'" + Variable->getNameAsString() + "'";
    const QualType Type = typeOf(Variable);
    const auto *Function = dyn_cast<FunctionDecl>(Variable);
    const auto *Plain = dyn_cast<VarDecl>(Variable);
    if (Type->isDependentType() && !isPointerToElement(Type))
      Edits.refuse("the type of " + Name + " depends on a template argument");
    else if (!mayCarry(Type))
      Edits.refuse(formatv("{0}, declared as '{1}', is used in the same way",
                           Name, textOf(Type, Context)));
    else if (Type->getPointeeType().isVolatileQualified())
      Edits.refuse(Name + " points to volatile memory");
    else if (Function)
      followResult(Function);
    else if (!Plain)
      joinHolders(cast<FieldDecl>(Variable));
    else if (Plain->isFileVarDecl() &&
             (Extent == DeviceCode || Variable->hasAttrs() ||
              (!(Variable->isExternallyVisible() &&
                 share(Variable,
                       Plain->hasDefinition() != VarDecl::DeclarationOnly)) &&
               !isPrivateToUnit(Variable))))
      Edits.refuse("other code may use the global variable " + Name);
    else if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable))
      joinCallers(Parameter);
    else if (Plain->getAnyInitializer())
      joinSource(Plain->getAnyInitializer());
    if (Edits.refused())
      return;
    if (const unsigned Line = Code.unseenMention(Variable))
      Edits.refuse(formatv("{0} is named on line {1}, in code that this build "
                           "does not run",
                           Name, Line));
    // A captured copy of an element would become one of its address.
    if (Type->isReferenceType() && llvm::any_of(Code.of(Variable), isCaptured))
      Edits.refuse("a lambda captures the element " + Name);
    if (!Function)
      for (const Expr *Mention : Code.of(Variable))
        followVariable(Mention);
  }
}

void SoaConversion::joinHolders(const FieldDecl *Field) {
  const std::string Name = "'" + Field->getNameAsString() + "'";
  const RecordDecl *Holder = Field->getParent();
  if (Extent == DeviceCode || Holder->isUnion() || isLibrary(Holder) ||
      Field->getType()->isReferenceType() ||
      (!Context.getSourceManager().isInMainFile(Field->getLocation()) &&
       !share(Field, true)))
    return Edits.refuse("other code may use the member " + Name);
  // Braces give a member its value without naming it.
  const auto CheckBraces = [&](const InitListExpr *List) {
    const RecordDecl *Made = List->getType()->getAsRecordDecl();
    if (Made && Made->getLocation() == Holder->getLocation() &&
        llvm::any_of(List->inits().drop_front(
                         std::min(Field->getFieldIndex(), List->getNumInits())),
                     [](const Expr *Init) {
                       return !isa<ImplicitValueInitExpr, CXXDefaultInitExpr>(
                           Init);
                     }))
      Edits.refuse("braces give " + Name + " its value");
  };
  for (const FunctionDecl *Function :
       llvm::make_first_range(Unit.index().functions()))
    forEach<InitListExpr>(Function->getBody(), CheckBraces);
  for (const VarDecl *Global : Unit.index().globals())
    forEach<InitListExpr>(Global->getInit(), CheckBraces);
  for (const Expr *Init : initializersOf(Field)) {
    if (const auto *List = dyn_cast<ParenListExpr>(Init);
        List && List->getNumExprs() == 1)
      Init = cast<Expr>(*List->children().begin());
    if (!isa<ImplicitValueInitExpr>(Init))
      joinSource(Init);
  }
}

bool SoaConversion::isNull(const Expr *E) const {
  return E->IgnoreParenImpCasts()->isNullPointerConstant(
      Unit.context(), Expr::NPC_ValueDependentIsNotNull);
}

void SoaConversion::joinSource(const Expr *Source) {
  if (isNull(Source)) {
    Edits.replace(Source->getSourceRange(), "{}");
    return;
  }
  for (const Expr *E = Source->IgnoreImplicit();;) {
    E = E->IgnoreParenImpCasts();
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    const auto *Reference = dyn_cast<DeclRefExpr>(E);
    const auto *Member = dyn_cast<MemberExpr>(E);
    const auto *Call = dyn_cast<CallExpr>(E);
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
      E = Subscript->getBase();
    else if (Unary && !Unary->isIncrementDecrementOp())
      E = Unary->getSubExpr();
    else if (Binary && Binary->getOpcode() == BO_Add)
      E = Binary->getLHS();
    else if (dropCast(E))
      E = cast<CastExpr>(E)->getSubExpr();
    else if (Call && Call->getDirectCallee() &&
             !isLibrary(Call->getDirectCallee()))
      return join(Call->getDirectCallee());
    else if (Reference && isa<VarDecl>(Reference->getDecl()))
      return join(cast<VarDecl>(Reference->getDecl()));
    else if (Member && isa<VarDecl, FieldDecl>(Member->getMemberDecl()))
      return join(cast<DeclaratorDecl>(Member->getMemberDecl()));
    else
      return Edits.refuse("the buffer comes from '" + textOf(E, Context) + "'");
  }
}

/// How many arguments come before that of the first parameter.
static unsigned objectArguments(const CallExpr *Call) {
  return isa<CXXOperatorCallExpr>(Call) &&
         isa_and_nonnull<CXXMethodDecl>(Call->getDirectCallee());
}

void SoaConversion::joinCallers(const ParmVarDecl *Parameter) {
  const auto *Function = cast<FunctionDecl>(Parameter->getDeclContext());
  const std::string Name = "'" + Function->getNameAsString() + "'";
  const bool OnHost =
      runsOnHost(Function) && !Function->hasAttr<CUDADeviceAttr>();
  const bool Stops = isKernel(Function) && Extent == DeviceCode;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const bool IsShared = Function->isExternallyVisible() &&
                        !Function->isExternC() &&
                        share(Parameter, Function->hasBody());
  if ((!Function->hasBody() && !IsShared) || isLibrary(Function) ||
      (Method && (Method->isVirtual() || isa<CXXConstructorDecl>(Method))))
    return Edits.refuse("the buffer is handed to " + Name +
                        ", which cannot be changed");
  if (const auto *Template = Function->getDescribedFunctionTemplate())
    for (const FunctionDecl *Instance : Template->specializations())
      if (Instance->getTemplateSpecializationKind() > TSK_ImplicitInstantiation)
        return Edits.refuse(Name +
                            " is instantiated or specialized explicitly");
  if (Function->isFunctionTemplateSpecialization())
    return Edits.refuse(Name + " is instantiated or specialized explicitly");
  if (!Stops && !IsShared &&
      (OnHost ? !isPrivateToUnit(Function)
              : isKernel(Function) && Function->isExternC()))
    return Edits.refuse("other files may call " + Name);
  if (!Stops && !IsShared && Code.of(Function).empty())
    return Edits.refuse("no call of " + Name + " is in view");
  const std::string Ambiguous =
      "a call may come to another overload of " + Name;
  const bool IsOverloaded = llvm::any_of(
      Function->getDeclContext()->getRedeclContext()->lookup(
          Function->getDeclName()),
      [&](const NamedDecl *Other) {
        return !declaresSameEntity(Other->getAsFunction(), Function);
      });
  if (IsOverloaded &&
      Overloads.try_emplace(Name, Function).first->second != Function)
    return Edits.refuse(Ambiguous);

  for (const Expr *Mention : Code.of(Function)) {
    const Expr *Callee = Code.outermost(Mention);
    const Stmt *Around = Code.parent(Callee);
    while (Stops && isa_and_nonnull<CastExpr, UnaryOperator>(Around))
      Around = Code.parent(Around);
    const auto *Call = dyn_cast_or_null<CallExpr>(Around);
    const bool Direct = Call && Call->getCallee() == Callee;
    if (Stops && (Direct || (Call && Call->getDirectCallee() &&
                             isLibrary(Call->getDirectCallee()))))
      continue;
    if (!Direct)
      return Edits.refuse("the address of " + Name + " is taken");
    if (Unit.index().isDamaged(Code.holder(Call)))
      return Edits.refuse("a function that calls " + Name + " has errors");
    const Expr *Argument = Call->getArg(Parameter->getFunctionScopeIndex() +
                                        objectArguments(Call));
    if (IsOverloaded && isNull(Argument))
      return Edits.refuse(Ambiguous);
    joinSource(Argument);
  }
}

const ParmVarDecl *SoaConversion::parameterFor(const Expr *Argument) const {
  const auto *Call = dyn_cast_or_null<CallExpr>(Code.parent(Argument));
  if (!Call || !Call->getDirectCallee())
    return nullptr;
  for (const auto [Given, Parameter] :
       llvm::zip(llvm::drop_begin(Call->arguments(), objectArguments(Call)),
                 Call->getDirectCallee()->parameters()))
    if (Given == Argument)
      return Parameter;
  return nullptr;
}

void SoaConversion::followVariable(const Expr *Mention) {
  if (Unit.index().isDamaged(Code.holder(Mention)))
    return Edits.refuse("a function that uses the buffer has errors");
  if (Mention->getType()->isRecordType())
    return followElement(Mention, {});
  const Expr *E = Code.outermost(Mention);
  const Stmt *Around = Code.parent(E);
  if (!Around)
    return cannotFollow(Mention);
  if (isa<LambdaExpr>(Around))
    return;
  if (E->isPRValue())
    return followPointer(Mention);

  const auto *Binary = dyn_cast<BinaryOperator>(Around);
  const auto *Unary = dyn_cast<UnaryOperator>(Around);
  const auto *Call = dyn_cast<CallExpr>(Around);
  const bool Discarded = !isa_and_nonnull<Expr>(Code.parent(Around));
  if (Binary && Discarded && Binary->getOpcode() == BO_Assign) {
    joinSource(Binary->getRHS());
  } else if (Binary && Discarded && Binary->getOpcode() == BO_AddAssign &&
             !E->getType()->isVoidPointerType()) {
    Arrays.addOffset();
    Edits.replace({Binary->getOperatorLoc(), Binary->getEndLoc()},
                  formatv("= {0} + {1}", Edits.text(Mention),
                          asFactor(Binary->getRHS(), Edits)));
  } else if (Call && nameOf(Call->getDirectCallee()) == "swap" &&
             Call->getDirectCallee()->isInStdNamespace()) {
    for (const Expr *Swapped : Call->arguments())
      joinSource(Swapped);
  } else if (!Unary || Unary->getOpcode() != UO_AddrOf ||
             !followHostCall(Unary)) {
    cannotFollow(Unary && Unary->getOpcode() == UO_AddrOf ? Unary : Mention);
  }
}

void SoaConversion::followPointer(const Expr *Pointer) {
  const Expr *E = Code.outermost(Pointer);
  const Stmt *Around = Code.parent(E);
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Around);
  const auto *Unary = dyn_cast<UnaryOperator>(Around);
  const auto *Binary = dyn_cast<BinaryOperator>(Around);
  const ParmVarDecl *Parameter = parameterFor(E);
  if (Subscript && Subscript->getLHS() == E) {
    followElement(Subscript, {.Subscript = Subscript});
  } else if (Unary && Unary->getOpcode() == UO_Deref) {
    followElement(Unary, {});
  } else if (isa<MemberExpr>(Around)) {
    followElement(E, {});
  } else if (Binary && Binary->getOpcode() == BO_Add && Binary->getLHS() == E &&
             !E->getType()->isVoidPointerType()) {
    Arrays.addOffset();
    followPointer(Binary);
  } else if (Binary && Binary->getOpcode() == BO_Assign &&
             isa<DeclRefExpr, MemberExpr>(Binary->getLHS())) {
    joinSource(Binary->getLHS());
  } else if (const VarDecl *Initialized = Code.initializedBy(E)) {
    join(Initialized);
  } else if (Parameter && !isLibrary(Parameter)) {
    join(Parameter);
  } else if (!followNullTest(E) && !followHostCall(Pointer) &&
             !followReturn(Around)) {
    if (dropCast(Around) && Code.parent(Code.outermost(cast<Expr>(Around))))
      followPointer(cast<Expr>(Around));
    else
      cannotFollow(Pointer);
  }
}

bool SoaConversion::followNullTest(const Expr *Pointer) {
  const Stmt *Around = Code.parent(Pointer);
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Around);
  const auto *Test = dyn_cast<BinaryOperator>(Around);
  if (Test && Test->isEqualityOp() && Test->getLHS() == Pointer &&
      isNull(Test->getRHS()))
    Edits.replace(Test->getSourceRange(),
                  formatv(Test->getOpcode() == BO_EQ ? "!{0}" : "bool({0})",
                          Edits.text(Pointer)));
  else if (!Cast || Cast->getCastKind() != CK_PointerToBoolean)
    return false;
  Arrays.addNullTest();
  return true;
}

bool SoaConversion::coversWholeElements(const CallExpr *Call, unsigned Bytes) {
  bool Traced = false;
  for (const ApiCall &Made : Unit.host().Calls) {
    if (Made.Site != Call)
      continue;
    const Term *Count = Made.Arguments[Bytes].Value;
    while (Count && Count->is(Op::Wrap))
      Count = (*Count)[0];
    if (!Count || isImported(Made.Path) ||
        !Expander()(Count).dividedBy(
            Unit.arena().Types.sizeOf(Arrays.element())))
      return false;
    Traced = true;
  }
  return Traced;
}

bool SoaConversion::followHostCall(const Expr *Pointer) {
  // Those that `SoaStruct::hostCall` stands in for.
  static constexpr StringRef Replaced[] = {"cudaMalloc", "cudaFree",
                                           "cudaMemset", "cudaMemsetAsync",
                                           "cudaMemcpy", "cudaMemcpyAsync"};
  const Expr *Argument = Pointer;
  while (isa_and_nonnull<CastExpr, ParenExpr>(Code.parent(Argument)))
    Argument = cast<Expr>(Code.parent(Argument));
  const ParmVarDecl *Parameter = parameterFor(Argument);
  if (!Parameter || !isLibrary(Parameter) || Extent == DeviceCode)
    return false;
  const auto *Call = cast<CallExpr>(Code.parent(Argument));
  const StringRef Name = apiNameOf(Call->getDirectCallee());
  if (!llvm::is_contained(Replaced, Name))
    return false;
  const ApiKind Kind = apiFunction(Name)->Kind;
  const bool ByAddress = Pointer->getType()->getPointeeType()->isPointerType();
  if (ByAddress != (Kind == ApiKind::Allocate))
    return false;
  if (const unsigned Bytes = ByAddress ? 1 : 2;
      Kind != ApiKind::Release && !coversWholeElements(Call, Bytes))
    Edits.refuse(formatv("'{0}' is not known to be a whole number of elements",
                         textOf(Call->getArg(Bytes), Context)));
  if (Argument->IgnoreParenImpCasts() != Pointer)
    Edits.replace(Argument->getSourceRange(), Edits.text(Pointer));
  HostCalls[Call].first |= 1U << Parameter->getFunctionScopeIndex();
  HostCalls[Call].second = current();
  return true;
}

std::vector<const FunctionDecl *> SoaConversion::kernels() const {
  llvm::SetVector<const FunctionDecl *> Found;
  for (const DeclaratorDecl *Variable : llvm::make_second_range(Variables))
    if (const auto *Function =
            dyn_cast<FunctionDecl>(Variable->getDeclContext());
        Function && isa<ParmVarDecl>(Variable) && isKernel(Function))
      Found.insert(Function);
  return {Found.begin(), Found.end()};
}

} // namespace cudalint
