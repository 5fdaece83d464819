#include "checks/analysis/ast/Instances.h"
#include "checks/analysis/ast/Source.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ODRHash.h"

using namespace clang;

namespace cudalint {

static constexpr unsigned AlwaysTaken = 4;

static unsigned classOf(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Integral &&
      !Argument.getIntegralType()->isEnumeralType())
    return Argument.getAsIntegral().getActiveBits();
  ODRHash Hash;
  Hash.AddTemplateArgument(Argument);
  return Hash.CalculateHash();
}

bool InstanceSampler::takes(const FunctionDecl *Instance) {
  const TemplateArgumentList *Given = Instance->getTemplateSpecializationArgs();
  if (!Given)
    return true;
  bool IsNew = Taken < AlwaysTaken;
  for (const auto [Position, Argument] : llvm::enumerate(Given->asArray()))
    IsNew |= Arguments.emplace(Position, classOf(Argument)).second;
  for (const FunctionDecl *Used : Functions.reachableFrom(Instance))
    IsNew |=
        Reached.insert(Functions.isDamaged(Used) ? Used : writtenForm(Used))
            .second;
  Taken += IsNew;
  return IsNew;
}

} // namespace cudalint
