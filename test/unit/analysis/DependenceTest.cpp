#include "checks/analysis/trace/Dependence.h"
#include "test/unit/analysis/Snippet.h"

namespace cudalint {
namespace {

std::string kernelWith(const std::string &Body) {
  return "__global__ void k(int *a, int *b, int *__restrict__ c, int n) { " +
         Body + " }";
}

Conflict conflictIn(const std::string &Body) {
  Snippet Code(kernelWith(Body));
  const KernelTrace Trace = Code.trace(Rigour::AnyBuild);
  return conflictBetween(Trace.Accesses.at(0), Trace.Accesses.at(1));
}

bool crossesIterations(const std::string &Body) {
  Snippet Code(kernelWith("for (int i = 0; i < n; ++i) " + Body));
  const KernelTrace Trace = Code.trace();
  const Term *Count = Trace.Accesses.at(0).Inside->Variables.front();
  const auto First = affineIn(Trace.Accesses.at(0), Count);
  const auto Second = affineIn(Trace.Accesses.at(1), Count);
  return !First || !Second || mayConflictAcrossIterations(*First, *Second);
}

TEST(Dependence, TakesAWrite) {
  EXPECT_EQ(conflictIn("n = a[0] + a[n];"), Conflict::None);
  EXPECT_EQ(conflictIn("a[0] = a[n];"), Conflict::SameBuffer);
  EXPECT_EQ(conflictIn("a[n] = a[n] + 1;"), Conflict::SameAddress);
}

TEST(Dependence, OnlyRestrictKeepsParametersApart) {
  EXPECT_EQ(conflictIn("a[0] = b[0];"), Conflict::IfAliased);
  EXPECT_EQ(conflictIn("a[0] = c[0];"), Conflict::None);
}

TEST(Dependence, AnIterationMayKeepToItsOwnElements) {
  EXPECT_FALSE(crossesIterations("a[i] = a[i] + 1;"));
  EXPECT_FALSE(crossesIterations("a[2 * i] = a[2 * i + 1];"));
  EXPECT_FALSE(crossesIterations("a[n - i] = a[n - i] + 1;"));
}

TEST(Dependence, OrReachIntoAnothers) {
  EXPECT_TRUE(crossesIterations("a[i] = a[i + 1];"));
  EXPECT_TRUE(crossesIterations("a[i] = a[i - 1];"));
  EXPECT_TRUE(crossesIterations("a[i] = a[i + n];"));
  EXPECT_TRUE(crossesIterations("a[i] = a[2 * i];"));
  EXPECT_TRUE(crossesIterations("a[i] = a[0];"));
  EXPECT_TRUE(crossesIterations("a[i] = *(long long *)&a[i];"));
}

} // namespace
} // namespace cudalint
