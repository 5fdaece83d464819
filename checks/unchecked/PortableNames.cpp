#include "checks/unchecked/PortableNames.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Statuses.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

/// Whether one of CUDA's headers declares a name.
static bool isCudaName(StringRef Name, ASTContext &Context) {
  return (Name.starts_with_insensitive("cu") || Name.starts_with("nccl") ||
          Name.starts_with_insensitive("nvrtc")) &&
         llvm::any_of(Context.getTranslationUnitDecl()->lookup(
                          &Context.Idents.get(Name)),
                      isLibrary);
}

PortableNames::PortableNames(Program &Unit) : Unit(Unit) {
  addMacros();
  addDeclarations(Unit.context().getTranslationUnitDecl());
}

void PortableNames::addMacros() {
  Preprocessor &PP = Unit.preprocessor();
  // Looking a name up may load other macros from a precompiled header.
  for (const IdentifierInfo *Name : llvm::to_vector(llvm::make_first_range(
           PP.macros(/*IncludeExternalMacros=*/false)))) {
    const MacroInfo *Macro = PP.getMacroInfo(Name);
    if (!Macro || Macro->tokens_empty() ||
        PP.getSourceManager().isInSystemHeader(Macro->getDefinitionLoc()))
      continue;
    const Alias Found{Name->getName().str(), Macro->getDefinitionLoc()};
    const ArrayRef<Token> Body = Macro->tokens();
    const StringRef Target = wordOf(Body.front());
    if (Target == "cuda" && Macro->getNumParams() == 1 && Body.size() == 3 &&
        Body[1].is(tok::hashhash))
      Prefixer = Found;
    else if (Body.size() == (Macro->isFunctionLike()
                                 ? std::max(3U, 2 * Macro->getNumParams() + 2)
                                 : 1) &&
             isCudaName(Target, Unit.context()))
      if (const auto [Known, IsNew] = Aliases.try_emplace(Target, Found);
          !IsNew && Found.Name < Known->second.Name)
        Known->second = Found;
  }
}

/// The name of CUDA's that a declaration stands for, or "".
static StringRef targetOf(const NamedDecl *Declared) {
  if (const auto *Type = dyn_cast<TypedefNameDecl>(Declared)) {
    const StatusKind *Kind = statusKindOf(Type->getUnderlyingType());
    return Kind ? StringRef(Kind->Type) : "";
  }
  const Expr *Value = nullptr;
  if (const auto *Constant = dyn_cast<VarDecl>(Declared);
      Constant && Constant->getType().isConstQualified())
    Value = Constant->getInit();
  if (const auto *Body = dyn_cast_or_null<CompoundStmt>(
          isa<FunctionDecl>(Declared) ? Declared->getBody() : nullptr);
      Body && Body->size() == 1)
    if (const auto *Return = dyn_cast<ReturnStmt>(Body->body_front()))
      if (const auto *Call = dyn_cast_or_null<CallExpr>(Return->getRetValue());
          Call &&
          Call->getNumArgs() == cast<FunctionDecl>(Declared)->getNumParams())
        Value = Call->getCallee();
  const auto *Name =
      Value ? dyn_cast<DeclRefExpr>(Value->IgnoreParenImpCasts()) : nullptr;
  return Name && Name->getDecl()->getIdentifier() &&
                 isCudaName(Name->getDecl()->getName(),
                            Declared->getASTContext())
             ? Name->getDecl()->getName()
             : "";
}

void PortableNames::addDeclarations(const DeclContext *Scope) {
  const SourceManager &Sources = Unit.context().getSourceManager();
  for (const Decl *Member : Scope->noload_decls()) {
    if (isLibrary(Member))
      continue;
    const auto *Named = dyn_cast<NamedDecl>(Member);
    if (isa<NamespaceDecl, LinkageSpecDecl>(Member)) {
      addDeclarations(cast<DeclContext>(Member));
    } else if (const StringRef Target = Named ? targetOf(Named) : "";
               !Target.empty() && Named->getIdentifier()) {
      // A wrapper that is the same in every build hides nothing.
      const SourceLocation At = Sources.getExpansionLoc(Named->getLocation());
      const WrittenFile &File = WrittenFile::at(At, Unit.context());
      if (llvm::any_of(File.conditionsAt(At), [&](const LogicalLine *Line) {
            return File.hasAlternative(Line);
          }))
        Aliases.try_emplace(Target, Named->getQualifiedNameAsString(), At);
    }
  }
}

/// Whether code that is built with a place uses CUDA's own names.
bool PortableNames::namesCuda(SourceLocation Place) {
  const WrittenFile &File = WrittenFile::at(Place, Unit.context());
  return any_of(File.words(), [&](const auto &Word) {
    return Word.first().starts_with("cuda") &&
           isCudaName(Word.first(), Unit.context()) &&
           llvm::any_of(Word.second, [&](SourceLocation Mention) {
             return File.isBuiltWith(Mention, Place);
           });
  });
}

std::string PortableNames::spell(StringRef Name, SourceLocation Place) {
  if ((Aliases.empty() && !Prefixer) || namesCuda(Place))
    return Name.str();
  const auto IsVisible = [&](const Alias &Known) {
    return Unit.context().getSourceManager().isBeforeInTranslationUnit(
        Known.Defined, Place);
  };
  if (const auto Known = Aliases.find(Name);
      Known != Aliases.end() && IsVisible(Known->second))
    return Known->second.Name;
  if (Prefixer && IsVisible(*Prefixer) && Name.consume_front("cuda"))
    return Prefixer->Name + "(" + Name.str() + ")";
  return "";
}

} // namespace cudalint
