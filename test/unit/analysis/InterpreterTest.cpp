#include "checks/analysis/symbolic/Polynomial.h"
#include "test/unit/analysis/Snippet.h"

namespace cudalint {
namespace {

const Term *parameter(const KernelTrace &Trace, unsigned Index) {
  return Trace.Parameters[Index].front();
}

/// The bytes from the first parameter to an access.
Polynomial offsetOf(const KernelTrace &Trace, unsigned Index) {
  return Expander()(Trace.Accesses[Index].Address) -
         Polynomial(parameter(Trace, 0));
}

TEST(Interpreter, FollowsCallsReferencesAndLambdas) {
  Snippet Code(R"(
    struct View {
      float *Data; int Step;
      __device__ float &operator[](int i) { return Data[i * Step]; }
    };
    __global__ void k(float *p, int i) {
      View v{p, 3};
      auto clear = [&](int at) { v[at] = 0; };
      clear(i + 1);
    })");
  const KernelTrace Trace = Code.trace();
  ASSERT_EQ(Trace.Accesses.size(), 1U);
  EXPECT_EQ(Trace.Accesses[0].Kind, AccessKind::Store);
  EXPECT_EQ(offsetOf(Trace, 0),
            Polynomial(parameter(Trace, 1)) * Polynomial(12) + Polynomial(12));
}

TEST(Interpreter, AnEarlyReturnGuardsWhatFollows) {
  Snippet Code(R"(
    __global__ void k(int *p, int n) { p[0] = 0; if (n < 4) return; p[1] = 0; })");
  const KernelTrace Trace = Code.trace();
  ASSERT_EQ(Trace.Accesses.size(), 2U);
  Terms &T = Code.terms();
  EXPECT_TRUE(Trace.Accesses[0].Guard->isConstant(1));
  EXPECT_EQ(Trace.Accesses[1].Guard,
            T.negate(T.binary(Op::Less, parameter(Trace, 1), T.constant(4))));
}

TEST(Interpreter, JoinsBranchesWithASelect) {
  Snippet Code(R"(
    __global__ void k(int *p, int n) { int v = 5; if (n < 4) v = 7; *p = v; })");
  const KernelTrace Trace = Code.trace();
  ASSERT_EQ(Trace.Accesses.size(), 1U);
  Terms &T = Code.terms();
  EXPECT_EQ(Trace.Accesses[0].Stored,
            T.select(T.binary(Op::Less, parameter(Trace, 1), T.constant(4)),
                     T.constant(7), T.constant(5)));
}

TEST(Interpreter, OnlyAProofMindsAStoreBetweenLoads) {
  Snippet Code(R"(
    __global__ void k(int *p, int *q) { p[*q] = 0; p[*q] = 1; })");
  const KernelTrace Likely = Code.trace();
  const KernelTrace Proof = Code.trace(Rigour::ThisBuild);
  ASSERT_EQ(Likely.Accesses.size(), 4U);
  ASSERT_EQ(Proof.Accesses.size(), 4U);
  EXPECT_EQ(Likely.Accesses[1].Address, Likely.Accesses[3].Address);
  EXPECT_NE(Proof.Accesses[1].Address, Proof.Accesses[3].Address);
}

TEST(Interpreter, AMacroIsASymbolInAnyBuild) {
  Snippet Code("#define AT 3\n__global__ void k(int *p) { p[AT] = 0; }");
  EXPECT_EQ(offsetOf(Code.trace(Rigour::ThisBuild), 0), Polynomial(12));
  EXPECT_FALSE(offsetOf(Code.trace(Rigour::AnyBuild), 0).constant());
}

TEST(Loops, AMovingPointerAdvancesByItsStep) {
  Snippet Code(R"(
    __global__ void k(double *p, int n, int step) {
      for (int i = 0; i < n; ++i, p += step) *p = 0;
    })");
  const KernelTrace Trace = Code.trace();
  ASSERT_EQ(Trace.Accesses.size(), 1U);
  const Term *Address = Trace.Accesses[0].Address;
  ASSERT_TRUE(Address->is(Op::Recurrence));
  EXPECT_EQ(stepOf(Address), Polynomial(parameter(Trace, 2)) * Polynomial(8));
}

TEST(Loops, ADoublingVariableHasNoStep) {
  Snippet Code(R"(
    __global__ void k(int *p, int n) { for (int i = 1; i < n; i *= 2) *p = i; })");
  const KernelTrace Trace = Code.trace();
  ASSERT_EQ(Trace.Accesses.size(), 1U);
  const Access &Store = Trace.Accesses[0];
  EXPECT_TRUE(changesIn(Store.Stored, *Store.Inside));
  EXPECT_FALSE(changesIn(Store.Address, *Store.Inside));
  EXPECT_FALSE(stepOf(Store.Stored));
}

TEST(Loops, TripsAreCountedUpAndDown) {
  Snippet Code(R"(
    __global__ void k(int *p) {
      for (int i = 0; i < 1000; i += 3) p[i] = 0;
      for (int i = 500; i >= 0; --i) p[i] = 0;
    })");
  const KernelTrace Trace = Code.trace();
  ASSERT_EQ(Trace.Accesses.size(), 2U);
  Terms &T = Code.terms();
  EXPECT_EQ(tripCount(*Trace.Accesses[0].Inside, T), T.constant(334));
  EXPECT_EQ(tripCount(*Trace.Accesses[1].Inside, T), T.constant(501));
}

} // namespace
} // namespace cudalint
