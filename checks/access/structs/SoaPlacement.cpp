// Where a struct of arrays is defined, and under which name.

#include "checks/access/structs/SoaStruct.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/analysis/summary/Linkage.h"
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

static bool precedes(const Decl *A, const Decl *B) {
  return A->getASTContext().getSourceManager().isBeforeInTranslationUnit(
      startOf(A), startOf(B));
}

void SoaStruct::define(ArrayRef<const Decl *> Users, Style Look) {
  const SourceManager &Sources = Context.getSourceManager();
  const Decl *First = outermostAround(*llvm::min_element(Users, precedes));
  Scope = First->getLexicalDeclContext()->getRedeclContext();
  const RecordDecl *Record = Element->getAsRecordDecl();
  if (!precedes(Record, First))
    Edits.refuse("'" + spell(Element) + "' is defined after its first use");

  Look.Newline = Edits.newline(startOf(First));
  write(aboveComments(startOf(First), Sources), "", "\n\n", First, Look);
}

void SoaStruct::defineInHeader(SharedChange &Shared) {
  const SourceManager &Sources = Context.getSourceManager();
  const RecordDecl *Record = Template
                                 ? Template->getTemplatedDecl()->getDefinition()
                                 : Element->getAsRecordDecl();
  Scope = Record->getDeclContext()->getRedeclContext();
  const SourceLocation Brace = Record->getBraceRange().getEnd();
  if (!Scope->isFileContext() || Brace.isMacroID() || isLibrary(Record) ||
      Sources.isInMainFile(Brace))
    return Edits.refuse("'" + spell(Element) +
                        "' is not defined in a header of the project");
  const WrittenFile &Header = WrittenFile::at(Brace, Context);
  const ArrayRef<Token> Rest =
      Header.tokens().drop_front(Header.indexOf(Brace));
  const SourceLocation End = llvm::find_if(Rest, [](const Token &Word) {
                               return Word.is(tok::semi);
                             })->getEndLoc();
  // The style of a unit's kernels would differ from one unit to the next.
  const Style Look =
      Style::ofFile(Sources.getBufferData(Sources.getFileID(Brace)));
  write(Edits.endOfLine(End), "\n\n", "", nullptr, Look);

  const Decl *Outermost = Record;
  while (!Outermost->getLexicalDeclContext()->isTranslationUnit())
    Outermost = cast<Decl>(Outermost->getLexicalDeclContext());
  // A typedef starts before the struct that it names.
  const SourceLocation Line =
      Header
          .lineAt(
              startOf(Template && Outermost == Record ? Template : Outermost))
          .start();
  if (Header.mentionsOf("cuda_runtime").empty())
    Edits.insertAt(aboveComments(Line, Sources),
                   Look.adapt("#include <cuda_runtime.h>\n\n"));

  Shared.Type = symbolOf(Element->getAsRecordDecl()).Usr;
  const NamedDecl *Alias = Record->getTypedefNameForAnonDecl();
  Shared.TypeName = (Alias ? Alias : Record)->getName();
  Shared.Header = Sources.getFilename(Brace);
  Shared.Members.assign(Members.begin(), Members.end());
}

/// Without a first user, an earlier struct may stand anywhere.
void SoaStruct::write(SourceLocation Before, const std::string &Opening,
                      const std::string &Closing, const Decl *FirstUser,
                      const Style &Look) {
  const RecordDecl *Record = Element->getAsRecordDecl();
  std::string Head;
  if (Template) {
    for (const NamedDecl *Parameter : *Template->getTemplateParameters())
      Head += (Head.empty() ? "template <typename " : ", typename ") +
              Parameter->getNameAsString();
    Head += "> ";
  }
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
      Edits.insertAt(Before,
                     Render(Opening + "// An array of " + spell(Element) +
                            " in device memory, as one array for each "
                            "field.\n" +
                            Head + "struct $ {\n" + Fields + Missing("") +
                            "};" + Closing));
      break;
    }
    const auto *Generic = Found.find_first<ClassTemplateDecl>();
    const CXXRecordDecl *Earlier =
        Template ? (Generic ? Generic->getTemplatedDecl() : nullptr)
                 : Found.find_first<CXXRecordDecl>();
    if (!Earlier || !Earlier->isThisDeclarationADefinition() ||
        isLibrary(Earlier) || Earlier->getBeginLoc().isMacroID() ||
        (FirstUser && !precedes(Earlier, FirstUser)) ||
        Earlier->getNumFields() != Record->getNumFields())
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
