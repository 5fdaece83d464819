#include "tool/parse/precompiled/LibraryShortcuts.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/cuda/Intrinsics.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cudalint {
namespace {

constexpr StringRef UnreadNamespaces[] = {"std", "__gnu_cxx", "thrust", "cub",
                                          "cuda"};

bool isInUnreadLibrary(const Decl *D) {
  return isLibrary(D) && llvm::is_contained(UnreadNamespaces, namespaceOf(D));
}

bool isHostOnly(const FunctionDecl *Function) {
  return Function && !Function->hasAttr<CUDADeviceAttr>() &&
         !Function->hasAttr<CUDAGlobalAttr>();
}

/// Whether a call from host code means the same with and without the body.
bool isUnreadOnHost(const FunctionDecl *Function) {
  const Intrinsic Meaning = intrinsicOf(Function);
  return isInUnreadLibrary(Function) && Meaning != Intrinsic::Minimum &&
         Meaning != Intrinsic::Maximum;
}

/// Has Clang keep the bodies of templates as tokens while in a system header.
class DelayInSystemHeaders : public PPCallbacks {
public:
  explicit DelayInSystemHeaders(LangOptions &Options) : Options(Options) {}

  void FileChanged(SourceLocation, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    Options.DelayedTemplateParsing = SrcMgr::isSystem(Kind);
  }

private:
  LangOptions &Options;
};

/// Tells the instantiations made only of built-in types and those of the unread
/// libraries. No lookup in one finds a function of the user's.
class SelfContained {
public:
  /// `Excuses` lets other declarations through.
  explicit SelfContained(std::function<bool(const Decl *)> Excuses = nullptr)
      : Excuses(std::move(Excuses)) {}

  bool operator()(const Decl *D) {
    if (isa<NamespaceDecl, TranslationUnitDecl, LinkageSpecDecl>(D))
      return true;
    if (auto Found = Known.find(D); Found != Known.end())
      return Found->second;
    const bool Result =
        isInUnreadLibrary(D)
            ? all(argumentsOf(D)) && (*this)(cast<Decl>(D->getDeclContext()))
            : Excuses && Excuses(D);
    return Known[D] = Result;
  }

  bool operator()(QualType Written) {
    const Type *T = Written.getCanonicalType().getTypePtr();
    if (T->isPointerType() || T->isReferenceType())
      return (*this)(T->getPointeeType());
    if (const ArrayType *Array = T->getAsArrayTypeUnsafe())
      return (*this)(Array->getElementType());
    if (const TagDecl *Tag = T->getAsTagDecl())
      return (*this)(Tag);
    return T->isBuiltinType();
  }

  bool operator()(const TemplateArgument &Argument) {
    switch (Argument.getKind()) {
    case TemplateArgument::Type:
      return (*this)(Argument.getAsType());
    case TemplateArgument::Integral:
      return (*this)(Argument.getIntegralType());
    case TemplateArgument::Template: {
      const TemplateDecl *Named = Argument.getAsTemplate().getAsTemplateDecl();
      return Named && (*this)(Named);
    }
    case TemplateArgument::Pack:
      return all(Argument.pack_elements());
    default:
      return false;
    }
  }

private:
  static ArrayRef<TemplateArgument> argumentsOf(const Decl *D) {
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
      return Class->getTemplateArgs().asArray();
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      if (const auto *Arguments = Function->getTemplateSpecializationArgs())
        return Arguments->asArray();
    return {};
  }

  bool all(ArrayRef<TemplateArgument> Arguments) {
    return llvm::all_of(Arguments, std::ref(*this));
  }

  std::function<bool(const Decl *)> Excuses;
  llvm::DenseMap<const Decl *, bool> Known;
};

/// `Launchers` has a model of what these do with the user's functors.
bool isAlgorithm(const FunctionDecl *Function) {
  return namespaceOf(Function) == "cub" ||
         (namespaceOf(Function) == "thrust" && !isa<CXXMethodDecl>(Function));
}

/// Adds the methods that an algorithm would call on a functor or an allocator.
/// False if only the algorithm knows their template arguments.
bool addEntryPoints(const Decl *D, std::vector<FunctionDecl *> &Methods) {
  const auto *Class = dyn_cast<CXXRecordDecl>(D);
  if (!Class || !Class->hasDefinition() || isOthersCode(Class))
    return true;
  for (Decl *Member : Class->getDefinition()->decls()) {
    FunctionDecl *Method = Member->getAsFunction();
    if (!Method || !(Method->getOverloadedOperator() == OO_Call ||
                     nameOf(Method).ends_with("allocate")))
      continue;
    if (Method->getDescribedFunctionTemplate())
      return false;
    Methods.push_back(Method);
  }
  return llvm::all_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    return !Parent || addEntryPoints(Parent, Methods);
  });
}

class BodySkipper : public ASTConsumer {
public:
  explicit BodySkipper(CompilerInstance &Compiler) : Compiler(Compiler) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    const FunctionDecl *Function = D->getAsFunction();
    return isHostOnly(Function) && !Function->isTemplated() &&
           isUnreadOnHost(Function);
  }

  /// Clang has just queued the function for instantiation.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Callee) override {
    Sema &S = Compiler.getSema();
    // A friend defined in a class template has that class's arguments too.
    if (!isHostOnly(dyn_cast<FunctionDecl>(S.CurContext)) ||
        S.PendingInstantiations.empty() ||
        S.PendingInstantiations.back().first != Callee ||
        !isUnreadOnHost(Callee))
      return;
    SelfContained &Fits = isAlgorithm(Callee) ? IsModelled : IsSelfContained;
    if (!Fits(Callee) || !Fits(cast<Decl>(Callee->getLexicalDeclContext())))
      return;
    S.PendingInstantiations.pop_back();
    Callee->setInstantiationIsPending(false);
    // Without this mark it is queued again at its next use, as from a kernel.
    if (auto *Info = Callee->getTemplateSpecializationInfo())
      Info->setPointOfInstantiation({});
    if (auto *Info = Callee->getMemberSpecializationInfo())
      Info->setPointOfInstantiation({});
    for (FunctionDecl *Method : std::exchange(EntryPoints, {}))
      S.MarkFunctionReferenced(Method->getLocation(), Method);
  }

  /// A query for a node's parent makes Clang walk all that is in this scope,
  /// which by default loads the whole of a precompiled header.
  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Decl *> Own;
    for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
      if (!isLibrary(D))
        Own.push_back(D);
    Context.setTraversalScope(Own);
  }

private:
  CompilerInstance &Compiler;
  SelfContained IsSelfContained;
  SelfContained IsModelled{
      [this](const Decl *D) { return addEntryPoints(D, EntryPoints); }};
  std::vector<FunctionDecl *> EntryPoints;
};

} // namespace

std::unique_ptr<ASTConsumer> takeLibraryShortcuts(CompilerInstance &Compiler) {
  // Clang does not support delayed parsing in C++20.
  if (LangOptions &Options = Compiler.getLangOpts(); !Options.CPlusPlus20)
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<DelayInSystemHeaders>(Options));
  Compiler.getFrontendOpts().SkipFunctionBodies = true;
  return std::make_unique<BodySkipper>(Compiler);
}

} // namespace cudalint
