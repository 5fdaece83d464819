// Where a struct of arrays is defined, and under which name.

#include "checks/access/structs/SoaStruct.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Placement.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

/// The declaration at namespace scope that holds `Inner`.
static const Decl *outermostAround(const Decl *Inner) {
  for (;;) {
    const DeclContext *Scope = Inner->getLexicalDeclContext();
    const auto *Linkage = dyn_cast<LinkageSpecDecl>(Scope);
    if (Scope->isFileContext() || (Linkage && Linkage->hasBraces()))
      return Inner;
    Inner = cast<Decl>(Scope);
  }
}

static std::string withoutSpace(std::string Text) {
  llvm::erase_if(Text, llvm::isSpace);
  return Text;
}

/// "ParticleArrays" for `physics::Particle`.
static std::string nameFor(const RecordDecl *Record) {
  const NamedDecl *Named = Record->getTypedefNameForAnonDecl();
  const StringRef Name = (Named ? Named : Record)->getName().trim('_');
  return Name.take_front().upper() + Name.substr(1).str() + "Arrays";
}

void SoaStruct::define(ArrayRef<const Decl *> Users, Style Look) {
  const SourceManager &Sources = Context.getSourceManager();
  const auto Precedes = [&](const Decl *A, const Decl *B) {
    return Sources.isBeforeInTranslationUnit(startOf(A), startOf(B));
  };
  const Decl *First = outermostAround(*llvm::min_element(Users, Precedes));
  Scope = First->getLexicalDeclContext()->getRedeclContext();
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!Precedes(Record, First))
    Edits.refuse("'" + spell(Element) + "' is defined after its first use");

  Look.Newline = Edits.newline(startOf(First));
  const auto Render = [&](StringRef Text) {
    return Look.adapt(Text, [&](StringRef Word) {
      return Word == "$" ? StructName : Word.str();
    });
  };
  // The members that `Present`, a struct's text without white space, lacks.
  const auto Missing = [&](StringRef Present) {
    std::string Text;
    for (const auto &[Signature, Body] : Members)
      if (!Present.contains(withoutSpace(Render(Signature))))
        Text += "\n  " + Signature + Body + "\n";
    return Text;
  };
  for (unsigned Number = 1;; ++Number) {
    StructName = nameFor(Record) + (Number > 1 ? std::to_string(Number) : "");
    IdentifierInfo &Identifier = Context.Idents.get(StructName);
    const auto Found = Scope->lookup(&Identifier);
    if (Found.empty() && !Identifier.hadMacroDefinition()) {
      Edits.insertBefore(aboveComments(startOf(First), Sources),
                         Render("// An array of " + spell(Element) +
                                " in device memory, as one array for each "
                                "field.\nstruct $ {\n" +
                                Fields + Missing("") + "};\n\n"));
      break;
    }
    const auto *Earlier = Found.find_first<CXXRecordDecl>();
    if (!Earlier || !Earlier->isThisDeclarationADefinition() ||
        isLibrary(Earlier) || Earlier->getBeginLoc().isMacroID() ||
        !Precedes(Earlier, First) ||
        Layouts(Context).sizeOf(Context.getCanonicalTagType(Earlier)) !=
            static_cast<int64_t>(Columns.size()) *
                Layouts(Context).sizeOf(Context.VoidPtrTy))
      continue;
    // It is reused if it has the same fields, and no member that shares a
    // signature with one of these but does something else.
    const std::string Present =
        withoutSpace(Edits.text(Earlier->getBraceRange()));
    const auto Has = [&](const std::string &Text) {
      return StringRef(Present).contains(withoutSpace(Render(Text)));
    };
    if (!Has("{" + Fields) || llvm::any_of(Members, [&](const auto &Member) {
          return Has(Member.first) && !Has(Member.first + Member.second);
        }))
      continue;
    if (const std::string Added = Missing(Present); !Added.empty())
      Edits.insertBefore(Earlier->getBraceRange().getEnd(), Render(Added));
    break;
  }
}

std::string SoaStruct::nameIn(const Decl *User) const {
  const DeclContext *From = outermostAround(User)->getLexicalDeclContext();
  std::string Name = StructName;
  for (const DeclContext *Around = Scope; !Around->Encloses(From);
       Around = Around->getParent()->getRedeclContext())
    if (const auto *Namespace = cast<NamespaceDecl>(Around);
        !Namespace->isAnonymousNamespace())
      Name.insert(0, Namespace->getNameAsString() + "::");
  return Name;
}

} // namespace cudalint
