#include "checks/rewrite/legality/Builds.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/analysis/cuda/Intrinsics.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint {
namespace {

/// Collects what a build chooses of the code that one function uses.
class ChoiceFinder {
public:
  ChoiceFinder(Program &Unit, const FunctionDecl *User)
      : Context(Unit.context()), Sources(Context.getSourceManager()),
        Macros(Unit.preprocessor()),
        Use(Sources.getExpansionLoc(User->getLocation())) {}

  /// By name.
  std::map<std::string, Sway> Choices;

  void inspect(const FunctionDecl *Function) {
    if (isLibrary(Function) || Function->isImplicit() ||
        !Seen.insert(Function).second)
      return;
    // What stands before a helper's name only says where it can be called.
    inspect(writtenForm(Function), Sway::Code,
            isKernel(Function) ? Function->getBeginLoc()
                               : writtenForm(Function)->getLocation());
    for (const ParmVarDecl *Parameter : Function->parameters())
      inspect(Parameter->getType());
    forEach<Expr>(Function->getBody(), [&](const Expr *E) {
      inspect(E->getType());
      const auto *Reference = dyn_cast<DeclRefExpr>(E);
      if (const auto *Variable =
              Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
          Variable && Variable->isFileVarDecl() &&
          !Variable->getType()->isArithmeticType() && !isLibrary(Variable) &&
          Seen.insert(Variable).second)
        inspect(Variable, Sway::Expression, Variable->getBeginLoc());
    });
    forEach<DeclStmt>(Function->getBody(), [&](const DeclStmt *Declaration) {
      for (const Decl *Each : Declaration->decls())
        if (const auto *Array = dyn_cast<VarDecl>(Each);
            Array && Array->hasAttr<CUDASharedAttr>())
          for (auto Level = Array->getTypeSourceInfo()
                                ->getTypeLoc()
                                .getUnqualifiedLoc()
                                .getAs<ArrayTypeLoc>();
               Level; Level = Level.getElementLoc().getAs<ArrayTypeLoc>())
            inspectConstantsIn(Level.getSizeExpr());
    });
  }

private:
  void inspectConstantsIn(const Expr *Size) {
    forEach<DeclRefExpr>(Size, [&](const DeclRefExpr *Name) {
      const ValueDecl *Constant = Name->getDecl();
      if (isLibrary(Constant) || !Seen.insert(Constant).second)
        return;
      inspect(Constant, Sway::Number, Constant->getBeginLoc());
      if (const auto *Variable = dyn_cast<VarDecl>(Constant))
        inspectConstantsIn(Variable->getInit());
    });
  }

  void choose(StringRef Name, Sway Amount) {
    Sway &Known = Choices[Name.str()];
    Known = std::max(Known, Amount);
  }

  void inspect(const NamedDecl *Named, Sway Amount, SourceLocation From) {
    const SourceRange Text(
        Sources.getExpansionLoc(From),
        Sources.getExpansionRange(Named->getEndLoc()).getEnd());
    if (isOptional(Named->getLocation(), Use, Context) ||
        hasConditional(Text, Context))
      choose(Named->getNameAsString(), Amount);
    if (!isa<RecordDecl>(Named))
      for (const Token &Word : rawTokens(Text, Context))
        if (Word.is(tok::raw_identifier))
          inspectMacro(Word.getRawIdentifier(), Word.getLocation());
  }

  void inspect(QualType Type) {
    while (!Type.isNull() && SeenTypes.insert(Type.getTypePtr()).second) {
      const NamedDecl *Named = Type->getAsRecordDecl();
      if (const auto *Alias = Type->getAs<TypedefType>()) {
        Named = Alias->getDecl();
        Type = Alias->desugar();
      } else if (const ArrayType *Array = Type->getAsArrayTypeUnsafe()) {
        Type = Array->getElementType();
      } else {
        Type = Type->getPointeeType();
      }
      if (Named && !isLibrary(Named) && !Named->isImplicit() &&
          Seen.insert(Named).second)
        inspect(Named, Sway::Type, Named->getBeginLoc());
    }
  }

  /// Its definition in this build, and those in skipped branches beside that or
  /// beside the user. None for a macro of the system.
  SmallVector<ArrayRef<Token>> definitionsOf(StringRef Name,
                                             SourceLocation At) {
    IdentifierInfo &Identifier = Context.Idents.get(Name);
    const MacroInfo *Active =
        Identifier.hadMacroDefinition()
            ? Macros.getMacroDefinitionAtLoc(&Identifier, At).getMacroInfo()
            : nullptr;
    const WrittenFile &Own = WrittenFile::at(Use, Context);
    SmallVector<ArrayRef<Token>> Found = Own.definitionsOf(Name);
    if (Active && !Active->isBuiltinMacro() &&
        !Sources.isInSystemHeader(Active->getDefinitionLoc()))
      if (const WrittenFile &File =
              WrittenFile::at(Active->getDefinitionLoc(), Context);
          &File != &Own)
        llvm::append_range(Found, File.definitionsOf(Name));
    return Found;
  }

  void inspectMacro(StringRef Name, SourceLocation At) {
    if (!SeenNames.insert(Name).second)
      return;
    for (const ArrayRef<Token> Defined : definitionsOf(Name, At)) {
      if (const SourceLocation Where = Defined.front().getLocation();
          Sources.isWrittenInCommandLineFile(Where) ||
          isOptional(Where, Use, Context)) {
        llvm::StringSet<> Open;
        choose(Name, swayOf(Name, At, Open));
      }
      for (const Token &Word : macroBody(Defined))
        if (Word.is(tok::raw_identifier))
          inspectMacro(Word.getRawIdentifier(), At);
    }
  }

  /// The most that any definition of a macro can do.
  Sway swayOf(StringRef Macro, SourceLocation At, llvm::StringSet<> &Open) {
    Sway Most = Sway::Number;
    if (!Open.insert(Macro).second)
      return Most;
    for (const ArrayRef<Token> Defined : definitionsOf(Macro, At)) {
      if (macroBody(Defined).empty())
        return Sway::Code;
      for (const Token &Word : macroBody(Defined)) {
        if (Word.isOneOf(tok::semi, tok::l_brace, tok::equal, tok::plusequal,
                         tok::plusplus, tok::minusminus, tok::hashhash))
          return Sway::Code;
        if (Word.is(tok::raw_identifier))
          Most =
              std::max(Most, definitionsOf(Word.getRawIdentifier(), At).empty()
                                 ? swayOfName(Word.getRawIdentifier())
                                 : swayOf(Word.getRawIdentifier(), At, Open));
      }
    }
    return Most;
  }

  Sway swayOfName(StringRef Name) const {
    IdentifierInfo &Identifier = Context.Idents.get(Name);
    Token Word;
    Word.startToken();
    Word.setKind(Identifier.getTokenID());
    if (Word.isOneOf(tok::kw_true, tok::kw_false, tok::kw_sizeof))
      return Sway::Number;
    if (Word.isOneOf(tok::kw_const, tok::kw_char, tok::kw_short, tok::kw_int,
                     tok::kw_long, tok::kw_signed, tok::kw_unsigned,
                     tok::kw_float, tok::kw_double, tok::kw_bool))
      return Sway::Type;
    if (Identifier.isKeyword(Context.getLangOpts()) || Name.starts_with("__") ||
        llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                           Name))
      return Sway::Code;
    Sway Most = Sway::Expression;
    for (const NamedDecl *Found :
         Context.getTranslationUnitDecl()->lookup(&Identifier)) {
      const FunctionDecl *Function =
          Found->getUnderlyingDecl()->getAsFunction();
      if (Function &&
          (!isLibrary(Function) || intrinsicOf(Function) > Intrinsic::Identity))
        return Sway::Code;
      if (Function || isa<TypeDecl>(Found))
        Most = Sway::Type;
    }
    return Most;
  }

  ASTContext &Context;
  const SourceManager &Sources;
  Preprocessor &Macros;
  SourceLocation Use;
  llvm::DenseSet<const Decl *> Seen;
  llvm::DenseSet<const clang::Type *> SeenTypes;
  llvm::StringSet<> SeenNames;
};

struct KnownChoices {
  explicit KnownChoices(Program & /*Unit*/) {}

  std::map<const FunctionDecl *, std::map<std::string, Sway>> ByKernel;
};

} // namespace

void assumeThisBuild(Program &Unit, const Kernel &Subject, Sway Least,
                     Fix &Draft) {
  const auto [Known, IsNew] =
      Unit.memo<KnownChoices>().ByKernel.try_emplace(Subject.Written);
  if (IsNew) {
    ChoiceFinder Finder(Unit, Subject.Written);
    for (const Kernel *Instance : instantiationsOf(Unit, Subject))
      for (const FunctionDecl *Reached :
           Unit.index().reachableFrom(Instance->Function))
        Finder.inspect(Reached);
    Known->second = std::move(Finder.Choices);
  }
  for (const auto &[Name, Amount] : Known->second)
    if (Amount >= Least)
      Draft.Assumes.add(Assumption::Build,
                        "assumes that '" + Name + "' is as in this build");
  if (definesMacro(Unit, "__global__"))
    Draft.Assumes.add(Assumption::Build,
                      "assumes that no host compiler builds the kernel");
  const SourceManager &Sources = Unit.context().getSourceManager();
  if (Subject.Written->isTemplated() &&
      (Subject.Guessed || !Sources.isInMainFile(Sources.getExpansionLoc(
                              Subject.Written->getLocation()))))
    Draft.Assumes.add(
        Assumption::Callers,
        "assumes that no other file instantiates the template differently");
}

/// Whether a field's declaration has a macro, or a name for an array's length.
static bool namesConstant(const FieldDecl *Field) {
  const ASTContext &Context = Field->getASTContext();
  int Brackets = 0;
  return llvm::any_of(
      rawTokens(Field->getSourceRange(), Context), [&](const Token &Word) {
        Brackets += Word.is(tok::l_square) - Word.is(tok::r_square);
        return Word.is(tok::raw_identifier) &&
               (Brackets > 0 || Context.Idents.get(Word.getRawIdentifier())
                                    .hadMacroDefinition());
      });
}

static bool mayVary(QualType Type, SourceLocation Use,
                    const ASTContext &Context) {
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  if (const auto *Alias = Element->getAs<TypedefType>();
      Alias && !isLibrary(Alias->getDecl()) &&
      isOptional(Alias->getDecl()->getLocation(), Use, Context))
    return true;
  const RecordDecl *Record = Element->getAsRecordDecl();
  return Record && !isLibrary(Record) &&
         (hasConditional(Record->getSourceRange(), Context) ||
          llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
            return namesConstant(Field) ||
                   mayVary(Field->getType(), Field->getLocation(), Context);
          }));
}

void assumeThisLayout(Program &Unit, QualType Struct, Fix &Draft) {
  if (mayVary(Struct, Struct->getAsRecordDecl()->getLocation(), Unit.context()))
    Draft.Assumes.add(Assumption::Build, "assumes that the fields of '" +
                                             textOf(Struct, Unit.context()) +
                                             "' stay as in this build");
}

} // namespace cudalint
