// The edits that need the name of the struct of arrays: declarations, and calls
// to the runtime.

#include "checks/access/structs/SoaConversion.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Api.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

static std::string declare(const DeclaratorDecl *Variable,
                           const std::string &Type) {
  return (Variable->getType().isConstQualified() ? "const " : "") + Type +
         (Variable->getIdentifier() ? " " + Variable->getNameAsString() : "");
}

void SoaConversion::retypeParameter(const ParmVarDecl *Parameter,
                                    const std::string &Type) {
  if (Parameter->hasDefaultArg())
    return Edits.refuse("'" + Parameter->getNameAsString() +
                        "' has a default argument");
  SourceRange Range = Parameter->getSourceRange();
  // Without a name, the range leaves out the qualifiers after the `*`.
  while (!Parameter->getIdentifier()) {
    const auto Next = Lexer::findNextToken(
        Range.getEnd(), Context.getSourceManager(), Context.getLangOpts());
    if (!Next || !Next->is(tok::raw_identifier))
      break;
    Range.setEnd(Next->getLocation());
  }
  Edits.replace(Range, declare(Parameter, Type));
}

void SoaConversion::retypeResult(const FunctionDecl *Function,
                                 const std::string &Type) {
  const QualType Declared = Function->getDeclaredReturnType();
  SourceRange Range = Function->getReturnTypeSourceRange();
  if (Range.isInvalid() || Range.getBegin().isMacroID() ||
      Declared.hasLocalQualifiers() || Declared->getContainedAutoType())
    return Edits.refuse("'" + Function->getNameAsString() +
                        "' does not plainly declare what it returns");
  // The range leaves out a `const` in front.
  if (const auto Before =
          Lexer::findPreviousToken(Range.getBegin(), Context.getSourceManager(),
                                   Context.getLangOpts(), false);
      Before && Edits.text(Before->getLocation()) == "const")
    Range.setBegin(Before->getLocation());
  const StringRef Next = Edits.restOfLine(Edits.spanOf(Range).End);
  Edits.replace(Range,
                Next.empty() || isWhitespace(Next[0]) ? Type : Type + " ");
}

void SoaConversion::retypeVariable(const DeclaratorDecl *Variable,
                                   const std::string &Type) {
  const SourceLocation Name = written(Variable->getLocation());
  const auto *Plain = dyn_cast<VarDecl>(Variable);
  if (Variable->hasAttrs() ||
      (Plain ? Plain->isInitCapture() || Plain->isStaticDataMember() ||
                   Plain->getTLSKind() || Plain->isInlineSpecified()
             : cast<FieldDecl>(Variable)->isMutable()))
    Edits.refuse("'" + Variable->getNameAsString() +
                 "' is not a plain variable");
  if (Edits.refused())
    return;
  const StorageClass Storage = Plain ? Plain->getStorageClass() : SC_None;
  const std::string Declaration = (Storage == SC_Static   ? "static "
                                   : Storage == SC_Extern ? "extern "
                                                          : "") +
                                  declare(Variable, Type);
  const std::vector<const DeclaratorDecl *> Group = Code.declaredWith(Variable);
  const auto Self = llvm::find_if(Group, [&](const DeclaratorDecl *Other) {
    return Other->getLocation() == Variable->getLocation();
  });
  const auto CommaAfter = [&](const DeclaratorDecl *Before) {
    const auto Next = Lexer::findNextToken(
        Before->getEndLoc(), Context.getSourceManager(), Context.getLangOpts());
    if (!Next)
      Edits.refuseInMacro();
    return Next ? Next->getLocation() : Name;
  };
  // A declaration of several variables is cut where their types come to differ.
  const std::string Cut = ";" + Edits.newline(Name).str() +
                          Edits.indentation(Variable->getBeginLoc());
  if (Self == Group.begin())
    Edits.replace({Variable->getBeginLoc(), Name}, Declaration);
  else if (converts(Self[-1]) && Self[-1]->getType().isConstQualified() ==
                                     Variable->getType().isConstQualified())
    Edits.replace({CommaAfter(Self[-1]), Name},
                  ", " + Variable->getNameAsString());
  else
    Edits.replace({CommaAfter(Self[-1]), Name}, Cut + Declaration);
  if (Self + 1 == Group.end() || converts(Self[1]))
    return;
  const ArrayRef<Token> Words = rawTokens(
      {Group.front()->getBeginLoc(), Group.front()->getLocation()}, Context);
  const Token *Declarator =
      std::find_if(Words.begin() + 1, Words.end() - 1, [](const Token &Word) {
        return Word.isOneOf(tok::star, tok::amp);
      });
  Edits.replace(CommaAfter(Variable),
                Cut + Edits.text({Words.front().getLocation(),
                                  Declarator[-1].getLocation()}));
}

/// The `<T>` of a pointer to `Particle<T>`, as the variable has it.
std::string SoaConversion::argumentsOf(const DeclaratorDecl *Variable) {
  if (!Arrays.isTemplate())
    return "";
  TypeLoc Written = Variable->getTypeSourceInfo()->getTypeLoc();
  while (Written.getNextTypeLoc())
    Written = Written.getNextTypeLoc();
  if (const auto Named = Written.getAs<TemplateSpecializationTypeLoc>();
      Named && !Named.getTypePtr()->isTypeAlias())
    return Edits.text({Named.getLAngleLoc(), Named.getRAngleLoc()});
  if (Variable->getDeclContext()->isDependentContext() ||
      typeOf(Variable)->getPointeeType()->getAs<SubstTemplateTypeParmType>())
    Edits.refuse("the type of '" + Variable->getNameAsString() +
                 "' hides its template arguments");
  const std::string Type =
      textOf(typeOf(Variable)->getPointeeType().getCanonicalType(), Context);
  return Type.substr(std::min(Type.find('<'), Type.size()));
}

static SoaStruct::HostCall kindOf(ApiKind Kind, unsigned Converted) {
  if (Kind == ApiKind::Copy)
    return Converted == 1   ? SoaStruct::Upload
           : Converted == 2 ? SoaStruct::Download
                            : SoaStruct::Copy;
  if (Kind == ApiKind::Fill)
    return SoaStruct::Fill;
  return Kind == ApiKind::Release ? SoaStruct::Release : SoaStruct::Allocate;
}

RewriteResult SoaConversion::finish(Fix Draft, Style Look) {
  if (Edits.refused())
    return Edits.finish(std::move(Draft));
  if (Extent == DeviceCode)
    Arrays.addPendingConversion();

  std::vector<const Decl *> Users;
  for (const DeclaratorDecl *Variable : llvm::make_second_range(Variables))
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable))
      for (const FunctionDecl *Declared :
           cast<FunctionDecl>(Parameter->getDeclContext())->redecls())
        Users.push_back(
            Declared->getParamDecl(Parameter->getFunctionScopeIndex()));
    else
      llvm::append_range(Users, Variable->redecls());
  const std::vector<const Decl *> Retyped = Users;

  std::vector<std::tuple<const CallExpr *, std::string>> Renamed;
  for (const auto &[Call, Converted] : HostCalls) {
    const StringRef Name = apiNameOf(Call->getDirectCallee());
    Renamed.emplace_back(
        Call,
        argumentsOf(Converted.second) + "::" +
            Arrays.hostCall(kindOf(apiFunction(Name)->Kind, Converted.first),
                            Name.ends_with("Async")));
    Users.push_back(writtenForm(Code.holder(Call)));
  }
  // A later fix may need the struct for another kernel of the file.
  const SourceManager &Sources = Context.getSourceManager();
  const auto TakesElements = [&](const ParmVarDecl *Parameter) {
    return Parameter->getType()->isPointerType() &&
           isPointerToElement(Parameter->getType());
  };
  for (const cudalint::Kernel &Other : Unit.allKernels())
    for (const FunctionDecl *Declared : Other.Written->redecls())
      if (llvm::any_of(Declared->parameters(), TakesElements) &&
          Sources.isWrittenInSameFile(Declared->getLocation(),
                                      Retyped.front()->getLocation()) &&
          Sources.isBeforeInTranslationUnit(
              Arrays.element()->getAsRecordDecl()->getLocation(),
              Declared->getLocation()))
        Users.push_back(Declared);

  if (Extent == Project) {
    Arrays.defineInHeader(Shared);
    Shared.MayLose = Draft.Shared.MayLose;
    Draft.Shared = Shared;
  } else {
    Arrays.define(Users, Look);
  }
  for (const Decl *User : Retyped)
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(User))
      retypeParameter(Parameter, Arrays.nameIn(User) + argumentsOf(Parameter));
    else if (const auto *Function = dyn_cast<FunctionDecl>(User))
      retypeResult(Function, Arrays.nameIn(User) + argumentsOf(Function));
    else
      retypeVariable(cast<DeclaratorDecl>(User),
                     Arrays.nameIn(User) +
                         argumentsOf(cast<DeclaratorDecl>(User)));
  for (const auto &[Call, Name] : Renamed)
    Edits.replace(Call->getCallee()->getSourceRange(),
                  Arrays.nameIn(writtenForm(Code.holder(Call))) + Name);
  return Edits.finish(std::move(Draft));
}

} // namespace cudalint
