#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cudalint {

/// Whether a word may do more in a branch that was not compiled than compute,
/// load and store.
static bool isSuspect(const Token &Word, const Token &Next,
                      ASTContext &Context) {
  const StringRef Name = wordOf(Word);
  if (Name.empty() ||
      llvm::is_contained({"__ldg", "if", "for", "sizeof", "assert"}, Name))
    return false;
  if (Name.starts_with("__") || Name.starts_with("atomic") ||
      llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim", "asm",
                          "volatile", "return", "break", "continue", "goto"},
                         Name))
    return true;
  IdentifierInfo &Identifier = Context.Idents.get(Name);
  const auto Found = Context.getTranslationUnitDecl()->lookup(&Identifier);
  return Identifier.hadMacroDefinition() ||
         (Next.is(tok::l_paren) &&
          (Found.empty() || !llvm::all_of(Found, isLibrary)));
}

static bool hasOrdinaryBranches(const FunctionDecl *Function) {
  ASTContext &Context = Function->getASTContext();
  const SourceRange Body = Function->getBody()->getSourceRange();
  if (Body.getBegin().isMacroID() ||
      hasConditional({Function->getBeginLoc(), Body.getBegin()}, Context))
    return false;
  const WrittenFile &File = WrittenFile::at(Body.getBegin(), Context);
  const LogicalLine *First = &File.lineAt(Body.getBegin());
  for (const LogicalLine &Line : ArrayRef(First, &File.lineAt(Body.getEnd()))) {
    if (llvm::is_contained({"include", "define", "undef"}, Line.Directive))
      return false;
    if (Line.Directive.empty() && Line.Depth > First->Depth)
      for (const Token &Word : Line.Tokens)
        if (isSuspect(Word, *std::next(&Word), Context))
          return false;
  }
  return true;
}

namespace {

class TraitFinder {
public:
  explicit TraitFinder(const FunctionDecl *Kernel) : Kernel(Kernel) {}

  KernelTraits find(ArrayRef<const FunctionDecl *> Roots) {
    Reached.insert_range(Roots);
    for (size_t Next = 0; Next < Reached.size(); ++Next)
      inspect(Reached[Next]);
    return std::move(Traits);
  }

private:
  void hinder(std::string WhyRefused) {
    if (Traits.WhyRefused.empty())
      Traits.WhyRefused = std::move(WhyRefused);
  }

  void inspectLibrary(const FunctionDecl *Function) {
    const std::string Name = Function->getNameAsString();
    switch (intrinsicOf(Function)) {
    case Intrinsic::Barrier:
      Traits.HasBarriers = true;
      break;
    case Intrinsic::Atomic:
      Traits.HasAtomics = true;
      break;
    case Intrinsic::Print:
      Traits.Prints = true;
      break;
    case Intrinsic::Shuffle:
    case Intrinsic::Vote:
      hinder("calls '" + Name + "', which depends on who shares a warp");
      break;
    case Intrinsic::Collective:
      hinder(("uses '" + namespaceOf(Function) +
              "', which reads the thread's position itself")
                 .str());
      break;
    default:
      if (StringRef(Name).starts_with("__nvvm_") ||
          namespaceOf(Function) == "cuda")
        hinder("calls '" + Name +
               "', whose effect on other threads is unknown");
      else if (!builtinReadBy(Function))
        inspectLibraryBody(Function);
    }
  }

  /// A project's own headers may be a library too. Assembly and `volatile` are
  /// the toolkit's everyday means, and do not count here.
  void inspectLibraryBody(const FunctionDecl *Function) {
    forEach<DeclRefExpr>(
        Function->getBody(), [&](const DeclRefExpr *Reference) {
          const FunctionDecl *Callee = Reference->getDecl()->getAsFunction();
          if (const auto Variable = builtinNamedBy(Reference))
            Traits.IndexReaders[*Variable].insert(Function);
          else if (!nameOf(Callee).starts_with("__nvvm_"))
            use(Reference->getDecl());
        });
    forEach<MemberExpr>(Function->getBody(), [&](const MemberExpr *Member) {
      use(Member->getMemberDecl());
    });
    forEach<CXXConstructExpr>(
        Function->getBody(),
        [&](const CXXConstructExpr *Made) { use(Made->getConstructor()); });
  }

  void inspect(const FunctionDecl *Function) {
    if (isLibrary(Function)) {
      inspectLibrary(Function);
      return;
    }
    if (!Function->getBody() && !Function->isTrivial())
      Function = writtenForm(Function);
    const std::string Name = Function->getNameAsString();
    if (!Function->getBody()) {
      if (!Function->isTrivial() && !Function->isDefaulted())
        hinder("calls '" + Name + "', which is defined elsewhere");
      return;
    }
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
      if (Method->isVirtual())
        hinder("makes a virtual call to '" + Name + "'");
    if (!Function->isImplicit() &&
        hasConditional(Function->getSourceRange(), Function->getASTContext())) {
      if (hasOrdinaryBranches(Function))
        Traits.Conditional.push_back(Name);
      else
        hinder("has code under #if, in '" + Name + "', that other builds see");
    }
    const auto Visit = [&](const Stmt *S) { inspect(S, Function); };
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        forEachStatement(Init->getInit(), Visit);
    forEachStatement(Function->getBody(), Visit);
  }

  void use(const Decl *Used) {
    if (const FunctionDecl *Function = Used->getAsFunction())
      Reached.insert(Function->getDefinition() ? Function->getDefinition()
                                               : Function);
    Traits.UsesSharedMemory |= Used->hasAttr<CUDASharedAttr>();
  }

  /// No expression stands for the call that ends an object's life.
  void useDestructor(QualType Type) {
    const CXXRecordDecl *Class =
        Type.isNull() ? nullptr
                      : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
        isLibrary(Class))
      return;
    if (const CXXDestructorDecl *Destructor = Class->getDestructor())
      use(Destructor);
    for (const FieldDecl *Field : Class->fields())
      useDestructor(Field->getType());
    for (const CXXBaseSpecifier &Base : Class->bases())
      useDestructor(Base.getType());
  }

  void inspect(const Stmt *S, const FunctionDecl *Holder) {
    if (isa<AsmStmt>(S))
      hinder("has inline assembly");
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
      forEachStatement(Default->getExpr(),
                       [&](const Stmt *Part) { inspect(Part, nullptr); });
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
      forEachStatement(Default->getExpr(),
                       [&](const Stmt *Part) { inspect(Part, nullptr); });
    const auto *E = dyn_cast<Expr>(S);
    if (!E)
      return;
    if (E->isPRValue())
      useDestructor(E->getType());
    if (!E->getType().isNull() && E->getType().isVolatileQualified())
      hinder("uses volatile memory, as code does that relies on warps moving "
             "in step");
    if (const auto Variable = builtinNamedBy(E)) {
      if (!Holder)
        hinder("reads its position in a default argument or initializer");
      else if (writtenForm(Holder) != Kernel)
        Traits.IndexReaders[*Variable].insert(Holder);
    } else if (const auto *Reference = dyn_cast<DeclRefExpr>(E)) {
      use(Reference->getDecl());
    } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      use(Member->getMemberDecl());
    } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(E)) {
      use(Construction->getConstructor());
    } else if (const auto *Overloads = dyn_cast<OverloadExpr>(E)) {
      if (Overloads->getName().isIdentifier())
        for (const NamedDecl *Candidate : Overloads->decls())
          use(Candidate->getUnderlyingDecl());
    } else if (const auto *Call = dyn_cast<CallExpr>(E)) {
      if (!Call->isInstantiationDependent() && !Call->getDirectCallee())
        hinder("calls a function through a pointer");
    }
  }

  const FunctionDecl *Kernel;
  llvm::SetVector<const FunctionDecl *> Reached;
  KernelTraits Traits;
};

struct KnownTraits {
  explicit KnownTraits(Program & /*Unit*/) {}

  std::map<const FunctionDecl *, KernelTraits> ByKernel;
};

} // namespace

std::string refusalOfDiscarded(SourceRange Range, const FunctionDecl *Written,
                               bool OnlyBuiltins) {
  ASTContext &Context = Written->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  llvm::StringSet<> Names = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
  llvm::DenseSet<SourceLocation> Seen;
  SmallVector<const Decl *> Own(Written->decls());
  llvm::append_range(Own, Written->parameters());
  for (const Decl *Declared : Own)
    if (const auto *Variable = dyn_cast<VarDecl>(Declared);
        Variable && !OnlyBuiltins) {
      Names.insert(Variable->getName());
      Seen.insert(Sources.getSpellingLoc(Variable->getLocation()));
    }
  forEach<DeclRefExpr>(Written->getBody(), [&](const DeclRefExpr *Reference) {
    Seen.insert(Sources.getSpellingLoc(Reference->getLocation()));
  });
  // For each open parenthesis: the macro whose arguments it lies in, if any.
  SmallVector<StringRef> Open = {""};
  const ArrayRef<Token> Tokens = rawTokens(Range, Context);
  for (const auto [Before, Word] :
       llvm::zip(Tokens, llvm::drop_begin(Tokens, !Tokens.empty()))) {
    const StringRef Name = wordOf(Before);
    if (Word.is(tok::l_paren))
      Open.push_back(!Name.empty() &&
                             Context.Idents.get(Name).hadMacroDefinition()
                         ? Name
                         : Open.back());
    else if (Word.is(tok::r_paren) && Open.size() > 1)
      Open.pop_back();
    else if (!Open.back().empty() && !Before.isOneOf(tok::period, tok::arrow) &&
             Names.contains(wordOf(Word)) && !Seen.contains(Word.getLocation()))
      return ("names '" + wordOf(Word) + "' in an argument that '" +
              Open.back() + "' drops in this build")
          .str();
  }
  return "";
}

static KernelTraits findTraits(Program &Unit, const Kernel &Subject) {
  std::vector<const FunctionDecl *> Roots = {Subject.Written};
  for (const Kernel *Instance : instantiationsOf(Unit, Subject))
    Roots.push_back(Instance->Function);
  KernelTraits Traits = TraitFinder(Subject.Written).find(Roots);
  // To trace them all is slow, and one reason is enough.
  if (Traits.WhyRefused.empty())
    for (const Kernel *Instance : instantiationsOf(Unit, Subject))
      if (!Unit.whyNotAnalysed(*Instance).empty())
        return {.WhyRefused =
                    "has an instantiation that could not be analysed"};
  const SourceRange Body = Subject.Written->getBody()->getSourceRange();
  Traits.Discarded = refusalOfDiscarded(Body, Subject.Written);
  if (Traits.WhyRefused.empty())
    Traits.WhyRefused =
        refusalOfDiscarded(Body, Subject.Written, /*OnlyBuiltins=*/true);
  return Traits;
}

KernelTraits traitsOf(Program &Unit, const Kernel &Subject) {
  const auto [Known, IsNew] =
      Unit.memo<KnownTraits>().ByKernel.try_emplace(Subject.Written);
  if (IsNew)
    Known->second = findTraits(Unit, Subject);
  return Known->second;
}

llvm::SetVector<const FunctionDecl *>
functionsCalledIn(const Stmt *S, const Index &Functions) {
  std::vector<const FunctionDecl *> Callees;
  forEach<CallExpr>(S, [&](const CallExpr *Call) {
    if (const FunctionDecl *Callee = Call->getDirectCallee())
      Callees.push_back(Callee->getDefinition() ? Callee->getDefinition()
                                                : Callee);
  });
  return Functions.reachableFrom(Callees);
}

bool synchronizes(const Stmt *S, const Index &Functions) {
  bool Found = llvm::any_of(
      functionsCalledIn(S, Functions), [](const FunctionDecl *Reached) {
        return llvm::is_contained({Intrinsic::Barrier, Intrinsic::Fence,
                                   Intrinsic::Vote, Intrinsic::Shuffle,
                                   Intrinsic::Collective},
                                  intrinsicOf(Reached));
      });
  forEach<AsmStmt>(S, [&](const AsmStmt *) { Found = true; });
  return Found;
}

void assumeOfTraits(const KernelTraits &Traits, Fix &Draft) {
  for (const std::string &Name : Traits.Conditional) {
    Draft.Assumes.add(Assumption::Build,
                      "assumes this build's branches of #if in '" + Name + "'");
    Draft.When = std::max(Draft.When, Applies::OnRequest);
  }
  if (Traits.HasAtomics)
    Draft.Assumes.add(Assumption::Order,
                      "changes the order of the kernel's atomic operations");
  if (Traits.Prints)
    Draft.Assumes.add(Assumption::Order,
                      "changes the order of what the kernel prints");
}

} // namespace cudalint
