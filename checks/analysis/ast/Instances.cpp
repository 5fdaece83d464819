#include "checks/analysis/ast/Instances.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ODRHash.h"

using namespace clang;

namespace cudalint {

static constexpr unsigned AlwaysTaken = 4;
/// Fewer instantiations, or fewer nodes in them all, are quick to make.
static constexpr size_t ManyInstances = 16, ManyNodes = 10'000;

static unsigned classOf(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Integral &&
      !Argument.getIntegralType()->isEnumeralType())
    return Argument.getAsIntegral().getActiveBits();
  ODRHash Hash;
  Hash.AddTemplateArgument(Argument);
  return Hash.CalculateHash();
}

static bool addArguments(const FunctionDecl *Instance,
                         InstanceSampler::Arguments &Seen) {
  bool IsNew = false;
  for (const auto [Position, Argument] :
       llvm::enumerate(Instance->getTemplateSpecializationArgs()->asArray()))
    IsNew |= Seen.emplace(Position, classOf(Argument)).second;
  return IsNew;
}

std::string instanceName(const FunctionDecl *Function) {
  PrintingPolicy Policy = Function->getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  Policy.SuppressTagKeyword = true;
  Policy.AnonymousTagLocations = false;
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  Function->getNameForDiagnostic(Stream, Policy, /*Qualified=*/true);
  return Name;
}

bool isEarlierInstance(StringRef A, StringRef B) {
  return std::pair(!A.contains("<float"), A) <
         std::pair(!B.contains("<float"), B);
}

llvm::DenseSet<const FunctionDecl *>
repetitionsOf(const FunctionTemplateDecl *Template) {
  std::vector<std::pair<std::string, const FunctionDecl *>> Used;
  for (const FunctionDecl *Instance : Template->specializations())
    if (const auto Kind = Instance->getTemplateSpecializationKind();
        Kind == TSK_ExplicitInstantiationDefinition ||
        (Kind == TSK_ImplicitInstantiation && Instance->isUsed(false)))
      Used.emplace_back("", Instance);
  size_t Nodes = 0;
  if (Used.size() > ManyInstances)
    forEachStatement(Template->getTemplatedDecl()->getBody(),
                     [&](const Stmt *) { ++Nodes; });
  if (Nodes * Used.size() <= ManyNodes)
    return {};
  for (auto &[Name, Instance] : Used)
    Name = instanceName(Instance);
  llvm::stable_sort(Used, [](const auto &A, const auto &B) {
    return isEarlierInstance(A.first, B.first);
  });
  llvm::DenseSet<const FunctionDecl *> Repetitions;
  InstanceSampler::Arguments Seen;
  for (const auto [Number, Instance] :
       llvm::enumerate(llvm::make_second_range(Used)))
    if (!addArguments(Instance, Seen) && Number >= AlwaysTaken)
      Repetitions.insert(Instance->getCanonicalDecl());
  return Repetitions;
}

InstanceSampler::InstanceSampler(const FunctionDecl *Written,
                                 const Index &Functions)
    : Functions(Functions) {
  if (const auto *Template = Written->getDescribedFunctionTemplate())
    Repetitions = repetitionsOf(Template);
}

bool InstanceSampler::takes(const FunctionDecl *Instance) {
  if (!Instance->getTemplateSpecializationArgs() || !Repetitions.empty())
    return !Repetitions.contains(Instance->getCanonicalDecl());
  bool IsNew = addArguments(Instance, Seen) || Taken < AlwaysTaken;
  for (const FunctionDecl *Used : Functions.reachableFrom(Instance))
    IsNew |=
        Reached.insert(Functions.isDamaged(Used) ? Used : writtenForm(Used))
            .second;
  Taken += IsNew;
  return IsNew;
}

} // namespace cudalint
