#ifndef CUDALINT_TEST_RUNTIME_SKETCH_H
#define CUDALINT_TEST_RUNTIME_SKETCH_H

#include "runtime/base/Text.h"
#include "runtime/inputs/Scenario.h"
#include <gmock/gmock.h>

namespace cudalint::verify {

/// Builds a kernel's description from expressions.
class Sketch : public testing::Test {
public:
  /// A term, or a constant that becomes one when it is used.
  struct Value {
    Value(int64_t Constant) : Constant(Constant) {}
    Value(Sketch *Owner, TermId Id) : Owner(Owner), Id(Id) {}

    Sketch *Owner = nullptr;
    TermId Id = 0;
    int64_t Constant = 0;
  };

  Value term(Op Operation, const std::vector<Value> &Args, Number Payload = 0) {
    Term T{Operation, {}, Payload};
    for (Value Arg : Args)
      T.Args.push_back(id(Arg));
    for (TermId Id = 0; Id < K.Terms.size(); ++Id)
      if (const Term &Old = K.Terms[Id]; Old.Operation == Operation &&
                                         Old.Args == T.Args &&
                                         Old.Value == Payload)
        return {this, Id};
    K.Terms.push_back(T);
    return {this, TermId(K.Terms.size() - 1)};
  }
  TermId id(Value V) {
    return V.Owner ? V.Id : term(Op::Const, {}, V.Constant).Id;
  }

  Value variable(const char *Name) {
    K.Variables.push_back({Name, false});
    return term(Op::Variable, {}, K.Variables.size() - 1);
  }
  Value thread(unsigned Axis = 0) {
    return term(Op::Add, {term(Op::Mul, {term(Op::BlockIdx, {}, Axis),
                                         term(Op::BlockDim, {}, Axis)}),
                          term(Op::ThreadIdx, {}, Axis)});
  }
  Value counter(Value End) {
    return term(Op::Between, {0, term(Op::Sub, {End, 1})});
  }

  /// A buffer of scalars, and the parameter that points to it.
  unsigned pointer(const char *Name, Scalar Type = Scalar::F32) {
    unsigned Index = K.Buffers.size();
    K.Buffers.push_back({Name, {sizeOf(Type), {{"", 0, Type}}}});
    K.Parameters.push_back({Name, {8, {{"", 0, Scalar::Pointer, {}, Index}}}});
    return Index;
  }
  void read(unsigned Target, Value Index, Value Guard = 1,
            const std::vector<Value> &Trips = {}) {
    int64_t Size = K.Buffers[Target].Element.Size;
    Access A{Target,
             id(term(Op::Mul, {Index, Size})),
             uint64_t(Size),
             id(Guard),
             {},
             true,
             false};
    for (Value Trip : Trips)
      A.Trips.push_back(id(Trip));
    K.Accesses.push_back(A);
  }
  void write(unsigned Target, Value Index, Value Guard = 1,
             const std::vector<Value> &Trips = {}) {
    read(Target, Index, Guard, Trips);
    std::swap(K.Accesses.back().Reads, K.Accesses.back().Writes);
  }
  void block(Value X, Value Y = 1) { K.Block = {id(X), id(Y), id(1)}; }
  void grid(Value X, Value Y = 1) { K.Grid = {id(X), id(Y), id(1)}; }

  Plan plan(const std::vector<Number> &Values) {
    return makePlan(K, Values, 64);
  }

  Kernel K;
};

#define CUDALINT_OPERATOR(Symbol, Operation)                                   \
  inline Sketch::Value operator Symbol(Sketch::Value A, Sketch::Value B) {     \
    return (A.Owner ? A.Owner : B.Owner)->term(Op::Operation, {A, B});         \
  }
CUDALINT_OPERATOR(+, Add)
CUDALINT_OPERATOR(-, Sub)
CUDALINT_OPERATOR(*, Mul)
CUDALINT_OPERATOR(/, Div)
CUDALINT_OPERATOR(<, Lt)
CUDALINT_OPERATOR(&&, All)
#undef CUDALINT_OPERATOR

/// Matches a function that throws an Error with these words.
inline auto failsWith(const char *Words) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(Words));
}

} // namespace cudalint::verify

#endif
