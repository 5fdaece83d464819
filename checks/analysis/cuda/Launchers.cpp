#include "checks/analysis/cuda/Launchers.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudalint {

namespace {
/// A function that gives neighbouring threads neighbouring items. The others
/// give each thread a run of items, or leave the order to a later call.
struct Launcher {
  llvm::StringLiteral Library, Name;
  enum Input : uint8_t {
    Indices,
    /// The items of its first iterator, by value.
    Values,
    /// The same by reference.
    Elements,
    /// What its policy says.
    Policy
  } Passes;
};
} // namespace

static constexpr Launcher Launchers[] = {
    {"thrust", "for_each", Launcher::Elements},
    {"thrust", "for_each_n", Launcher::Elements},
    {"thrust", "tabulate", Launcher::Indices},
    {"thrust", "transform", Launcher::Values},
    {"thrust", "transform_n", Launcher::Values},
    {"thrust", "transform_if", Launcher::Values},
    {"thrust", "transform_reduce", Launcher::Values},
    {"thrust", "count_if", Launcher::Values},
    {"cub", "Bulk", Launcher::Indices},
    {"cub", "ForEach", Launcher::Elements},
    {"cub", "ForEachN", Launcher::Elements},
    {"Kokkos", "parallel_for", Launcher::Policy},
    {"Kokkos", "parallel_reduce", Launcher::Policy},
    {"Kokkos", "parallel_scan", Launcher::Policy},
};

/// The functions of a library that are searched for its kernel.
static constexpr size_t MaxSearched = 64;

bool isDeviceCallable(const FunctionDecl *Function) {
  return Function->getOverloadedOperator() == OO_Call &&
         isWritten<CUDADeviceAttr>(writtenForm(Function));
}

/// As they are declared, so templates stand for their instantiations.
static SmallVector<const FunctionDecl *, 1>
declaredOperatorsOf(const CXXRecordDecl *Class) {
  SmallVector<const FunctionDecl *, 1> Found;
  if (!Class || !Class->hasDefinition() || isOthersCode(Class))
    return Found;
  for (const NamedDecl *Member : Class->getDefinition()->lookup(
           Class->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)))
    if (const FunctionDecl *Operator = Member->getAsFunction();
        Operator && isDeviceCallable(Operator))
      Found.push_back(Operator);
  if (Found.empty())
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (Found.empty() && !Base.getType()->isDependentType())
        Found = declaredOperatorsOf(Base.getType()->getAsCXXRecordDecl());
  return Found;
}

static bool suitsTags(const FunctionDecl *Operator, QualType Policy) {
  if (Policy.isNull() || Operator->getNumParams() < 2)
    return true;
  const CXXRecordDecl *Tag = Operator->getParamDecl(0)
                                 ->getType()
                                 .getNonReferenceType()
                                 ->getAsCXXRecordDecl();
  if (!Tag || !Tag->hasDefinition() || !Tag->isEmpty() || isLibrary(Tag))
    return true;
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Policy->getAsCXXRecordDecl());
  return Class &&
         Class->getTemplateArgs()[0].getKind() == TemplateArgument::Pack &&
         llvm::any_of(Class->getTemplateArgs()[0].pack_elements(),
                      [&](const TemplateArgument &Property) {
                        return Property.getKind() == TemplateArgument::Type &&
                               declaresSameEntity(
                                   Property.getAsType()->getAsCXXRecordDecl(),
                                   Tag);
                      });
}

SmallVector<const FunctionDecl *, 1> deviceOperatorsOf(const HandOver &Given) {
  SmallVector<const FunctionDecl *, 1> Found;
  const auto Add = [&](const FunctionDecl *Operator) {
    if (const FunctionDecl *Definition = Operator->getDefinition();
        Definition && !Definition->isDependentContext() &&
        suitsTags(Definition, Given.Tags))
      Found.push_back(Definition);
  };
  for (const FunctionDecl *Operator : declaredOperatorsOf(Given.Class))
    if (const auto *Template = Operator->getDescribedFunctionTemplate())
      llvm::for_each(Template->specializations(), Add);
    else
      Add(Operator);
  return Found;
}

std::string nameOfCallable(const CXXRecordDecl *Class) {
  if (!Class->isLambda())
    return Class->getQualifiedNameAsString();
  const auto *Around = dyn_cast<NamedDecl>(Class->getDeclContext());
  if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Around);
      Method && Method->getParent()->isLambda())
    return nameOfCallable(Method->getParent());
  return Around ? Around->getQualifiedNameAsString() + "::lambda" : "lambda";
}

/// Policies and iterators nest without limit, and any level may tell.
static bool mentions(const Expr *E, std::initializer_list<StringRef> Names) {
  const std::string Type = E->getType().getCanonicalType().getAsString();
  return llvm::any_of(
      Names, [&](StringRef Name) { return StringRef(Type).contains(Name); });
}

static StringRef classNameOf(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() ? Class->getName() : "";
}

static QualType firstArgumentOf(QualType Type) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (!Class || Class->getTemplateArgs().size() == 0)
    return Type;
  TemplateArgument First = Class->getTemplateArgs()[0];
  if (First.getKind() == TemplateArgument::Pack && First.pack_size() > 0)
    First = First.pack_elements().front();
  return First.getKind() == TemplateArgument::Type ? First.getAsType() : Type;
}

static bool isThrustPolicy(const Expr *E) {
  return classNameOf(E->getType()) == "execution_policy_base";
}

static bool isOnDevice(const Expr *E) {
  return mentions(E, {"device_ptr<", "device_reference<", "device_vector<",
                      "device_allocator<", "cuda_cub::"});
}

static bool isHostMemory(const Expr *E) {
  const StringRef Class = classNameOf(E->getType());
  return (E->getType()->isPointerType() || Class.ends_with("normal_iterator") ||
          Class.ends_with("vector")) &&
         !isOnDevice(E);
}

/// Element access, and construction or assignment across the two memories.
static bool methodTransfers(const CXXMethodDecl *Method,
                            ArrayRef<const Expr *> Operands, bool MakesDevice) {
  const StringRef Class = Method->getParent()->getName();
  const bool Assigns = Method->getOverloadedOperator() == OO_Equal;
  if (Class == "reference" || Class == "device_reference")
    return (Assigns || isa<CXXConversionDecl>(Method)) &&
           llvm::any_of(Operands, isOnDevice);
  return Class.ends_with("_vector") &&
         (Assigns || isa<CXXConstructorDecl>(Method)) && !Operands.empty() &&
         (MakesDevice ? isHostMemory(Operands.back())
                      : isOnDevice(Operands.back()));
}

ThrustWork thrustWorkOf(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(S);
  const FunctionDecl *Callee = Call           ? Call->getDirectCallee()
                               : Construction ? Construction->getConstructor()
                                              : nullptr;
  if (!Callee || namespaceOf(Callee) != "thrust")
    return ThrustWork::None;
  auto Operands = llvm::to_vector_of<const Expr *>(
      Call ? Call->arguments() : Construction->arguments());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee)) {
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(S))
      Operands.insert(Operands.begin(), Member->getImplicitObjectArgument());
    return methodTransfers(Method, Operands,
                           Method->getParent()->getName() == "device_vector")
               ? ThrustWork::Transfer
               : ThrustWork::None;
  }
  const StringRef Name = nameOf(Callee);
  if (Name.empty() || Name.starts_with("make_") || Name.ends_with("_cast") ||
      Operands.size() < 2)
    return ThrustWork::None;
  if (isThrustPolicy(Operands.front()))
    return mentions(Operands.front(), {"seq_t", "cpp::", "omp::", "tbb::"})
               ? ThrustWork::None
               : ThrustWork::Kernels;
  const bool HasHost = llvm::any_of(Operands, isHostMemory);
  if (llvm::any_of(Operands, isOnDevice))
    return HasHost && Name.contains("copy") ? ThrustWork::Transfer
                                            : ThrustWork::Kernels;
  // Iterators that hold no memory run on the device.
  return !HasHost &&
                 classNameOf(Operands.front()->getType()).ends_with("_iterator")
             ? ThrustWork::Kernels
             : ThrustWork::None;
}

static Feed feedOf(const Expr *Iterator, bool ByReference) {
  const QualType Type = Iterator->getType();
  const StringRef Class = classNameOf(Type);
  if (Class == "counting_iterator")
    return Feed::Index;
  if (Class == "zip_iterator" &&
      classNameOf(firstArgumentOf(firstArgumentOf(Type))) ==
          "counting_iterator")
    return Feed::Enumerated;
  if (ByReference && (Type->isPointerType() || Class == "device_ptr" ||
                      Class == "normal_iterator"))
    return Feed::Element;
  return mentions(Iterator, {"counting_iterator<"}) ? Feed::Unordered
                                                    : Feed::Data;
}

/// False if it runs on the host.
static bool readPolicy(const Expr *Policy, HandOver &Made) {
  if (mentions(Policy, {"Kokkos::Serial", "Kokkos::OpenMP", "Kokkos::Threads",
                        "Kokkos::HostSpace"}))
    return false;
  Made.Tags = Policy->getType();
  const StringRef Class = classNameOf(Policy->getType());
  if (Class == "TeamPolicy" || Class == "MDRangePolicy")
    Made.Policy = Made.Argument - 1;
  if (Class != "MDRangePolicy")
    Made.Feeds = {Class == "TeamPolicy" ? Feed::Data : Feed::Index, Feed::Data};
  else if (mentions(Policy, {"Iterate::Right"}))
    Made.Feeds = {Feed::Unordered};
  else
    Made.Feeds = {Feed::Index, Feed::Index, Feed::Index, Feed::Unordered};
  return true;
}

/// False if it runs on the host. `Before` are the arguments before it.
static bool applyModel(const Launcher &Model, ArrayRef<const Expr *> Before,
                       HandOver &Made) {
  if (Model.Passes == Launcher::Policy)
    return readPolicy(Before.back(), Made);
  if (Model.Passes == Launcher::Indices) {
    Made.Feeds = {Feed::Index, Feed::Data};
    return true;
  }
  // A policy may come first, or CUB's scratch memory and its size.
  if (isThrustPolicy(Before.front()))
    Before = Before.drop_front();
  else if (Model.Library == "cub")
    Before = Before.take_back(2);
  if (!Before.empty())
    Made.Feeds.insert(
        Made.Feeds.begin(),
        feedOf(Before.front(), Model.Passes == Launcher::Elements));
  return true;
}

/// The kernel that a library's function instantiates for a callable.
static const FunctionDecl *kernelBehind(const FunctionDecl *Start,
                                        const CXXRecordDecl *Class) {
  llvm::SetVector<const FunctionDecl *> Reached;
  Reached.insert(Start);
  for (size_t Next = 0; Next < std::min(Reached.size(), MaxSearched); ++Next) {
    const FunctionDecl *Definition = Reached[Next]->getDefinition();
    if (!Definition)
      continue;
    if (isKernel(Definition) &&
        llvm::any_of(Definition->parameters(), [&](const ParmVarDecl *P) {
          return declaresSameEntity(P->getType()->getAsCXXRecordDecl(), Class);
        }))
      return Definition;
    forEach<Expr>(Definition->getBody(), [&](const Expr *E) {
      const auto *Used = dyn_cast_or_null<FunctionDecl>(
          isa<DeclRefExpr, MemberExpr>(E) ? E->getReferencedDeclOfCallee()
                                          : nullptr);
      if (Used && Used->isTemplateInstantiation() && namespaceOf(Used) != "std")
        Reached.insert(Used);
    });
  }
  return nullptr;
}

SmallVector<HandOver, 1> handOversIn(const Expr *E) {
  SmallVector<HandOver, 1> Found;
  const FunctionDecl *Callee = nullptr;
  ArrayRef<const Expr *> Arguments;
  if (const auto *Call = dyn_cast<CallExpr>(E)) {
    Callee = Call->getDirectCallee();
    Arguments = {Call->getArgs(), Call->getNumArgs()};
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(E)) {
    Callee = Construction->getConstructor();
    Arguments = {Construction->getArgs(), Construction->getNumArgs()};
  } else if (const auto *Lost = dyn_cast<RecoveryExpr>(E)) {
    Arguments = Lost->subExpressions();
  }
  if (Callee ? !isLibrary(Callee) || isKernel(Callee) : !isa<RecoveryExpr>(E))
    return Found;
  for (const auto [Position, Argument] : llvm::enumerate(Arguments)) {
    const CXXRecordDecl *Class =
        Argument->getType().isNull()
            ? nullptr
            : Argument->getType()->getAsCXXRecordDecl();
    const auto Operators = declaredOperatorsOf(Class);
    const StringRef Library =
        Callee && !Operators.empty() ? namespaceOf(Callee) : "";
    if (Operators.empty() || Library == "std")
      continue;
    HandOver Made{Class, static_cast<unsigned>(Position), {Feed::Unordered}};
    if (Library == "thrust" || Library == "cub") {
      if (llvm::none_of(Arguments, [](const Expr *Other) {
            return mentions(Other, {"counting_iterator<"});
          }))
        Made.Feeds = {Feed::Data};
      if (Library == "thrust" && !nameOf(Callee).empty() &&
          !nameOf(Callee).starts_with("make_") &&
          isWritten<CUDAHostAttr>(writtenForm(Operators.front())) &&
          thrustWorkOf(E) == ThrustWork::None)
        continue;
    } else if (Callee && Library != "Kokkos") {
      Made.Kernel = kernelBehind(Callee, Class);
    }
    const auto *Model = llvm::find_if(Launchers, [&](const Launcher &Known) {
      return Known.Library == Library && Known.Name == nameOf(Callee);
    });
    if (Model == std::end(Launchers) || Position == 0 || !Found.empty() ||
        applyModel(*Model, Arguments.take_front(Position), Made))
      Found.push_back(std::move(Made));
  }
  return Found;
}

} // namespace cudalint
