// RUN: %exits 1 %lint --checks='-*,cuda-access-*' --explain %s | FileCheck %s

#define I threadIdx.x
struct P { float x, y, z, w[2]; };

// What the element must be.

// CHECK-DAG: soa{{.*}}'U' is a union
union U { float x; double y[2]; };
__global__ void isUnion(U *p) { p[I].x = 0; }

// CHECK-DAG: soa{{.*}}'Derived' has a base class
struct Derived : P { float more; };
__global__ void derived(Derived *p) { p[I].more = 0; }

// CHECK-DAG: soa{{.*}}'Owner' is not trivially copyable
struct Owner { ~Owner(); float x, y, z; };
__global__ void owner(Owner *p) { p[I].x = 0; }

// CHECK-DAG: soa{{.*}}'Bits' has a bit-field
struct Bits { float x, y; int flag : 1; };
__global__ void bits(Bits *p) { p[I].x = 0; }

// CHECK-DAG: soa{{.*}}'Nameless' has a member without a name
struct Nameless { float x, y; union { int a; float b; }; };
__global__ void nameless(Nameless *p) { p[I].x = 0; }

// CHECK-DAG: soa{{.*}}'Shy' has a field that is not public
class Shy { float y, z; public: float x; };
__global__ void shy(Shy *p) { p[I].x = 0; }

// CHECK-DAG: soa{{.*}}'Fixed' has a const, volatile or reference field
struct Fixed { float x, y; const int id; };
__global__ void fixed(Fixed *p) { p[I].x = 0; }

// CHECK-DAG: soa{{.*}}'Long' would need more than 64 arrays
struct Long { float x, rest[64]; };
__global__ void tooLong(Long *p) { p[I].x = 0; }

// CHECK-DAG: soa{{.*}}a field's type has no plain name
struct Hook { float x; void (*call)(); };
__global__ void hook(Hook *p) { p[I].x = 0; }

// CHECK-DAG: soa{{.*}}'Late' is defined after its first use
struct Late;
__global__ void late(Late *p);
struct Late { float x, y, z; };
__global__ void late(Late *p) { p[I].x = 0; }

// What device code may do.

// CHECK-DAG: soa{{.*}}the array is not a parameter of the kernel
__device__ P table[64];
__global__ void global() { table[I].x = 0; }

// CHECK-DAG: soa{{.*}}the type of 'any' depends on a template argument
template <typename T> __global__ void generic(T *any) { any[I].x = 0; }
void callGeneric(P *p) { generic<<<1, 64>>>(p); }

// CHECK-DAG: soa{{.*}}'listed' is instantiated or specialized explicitly
template <int N> __global__ void listed(P *p) { p[I].x = N; }
template __global__ void listed<1>(P *);

// CHECK-DAG: soa{{.*}}'shaky' points to volatile memory
__global__ void isVolatile(volatile P *shaky) { shaky[I].x = 0; }

// CHECK-DAG: soa{{.*}}'(float *)p' on line [[@LINE+1]] needs the structs as they are
__global__ void cast(P *p) { p[I].x = *(float *)p; }

// CHECK-DAG: soa{{.*}}the address of 'p[I].x' may be used to reach other fields
__global__ void walks(P *p) { p[I].z = (&p[I].x)[1]; }

// CHECK-DAG: soa{{.*}}'p[I].w' is handed to 'sum'
__device__ float sum(const float *w) { return w[0] + w[1]; }
__global__ void decays(P *p) { p[I].x = sum(p[I].w); }

// CHECK-DAG: soa{{.*}}the code to change is inside a macro
#define X(i) p[i].x
__global__ void macro(P *p) { X(I) = 0; }

// CHECK-DAG: soa{{.*}}'p' is named on line [[@LINE+4]], in code that this build
__global__ void conditional(P *p) {
  p[I].x = 0;
#ifdef MORE
  p[I].y = 0;
#endif
}

// CHECK-DAG: soa{{.*}}'local', declared as 'P', is used in the same way
__device__ void reset(P &one) { one.x = 0; }
__global__ void sharedHelper(P *p) { P local; reset(local); reset(p[I]); }

// CHECK-DAG: soa{{.*}}the buffer is handed to 'elsewhere', which cannot be changed
__device__ void elsewhere(P *);
__global__ void external(P *p) { p[I].x = 0; elsewhere(p); }

// CHECK-DAG: soa{{.*}}the result of 'p[I] = {}' is used
__global__ void chained(P *p, float *out) { out[I] = (p[I] = {}).x; }

// CHECK-DAG: soa{{.*}}'p[i++] = P{1.f * i}' depends on the order of evaluation
__global__ void ordered(P *p) { int i = I; p[i++] = P{1.f * i}; }

// CHECK-DAG: soa{{.*}}a lambda captures the element 'q'
__global__ void captured(P *p) { P &q = p[I]; q.x = [=] { return q.y; }(); }

// CHECK-DAG: soa{{.*}}'optional' has a default argument
__global__ void defaulted(P *optional = nullptr) { optional[I].x = 0; }

// CHECK-DAG: soa{{.*}}the address of 'pointed' is taken
__global__ void pointed(P *p) { p[I].x = 0; }
void point() { void (*kernel)(P *) = pointed; }

// What keeps host code from being converted.

// CHECK-DAG: host code to you: no call of 'alone' is in view
__global__ void alone(P *p) { p[I].x = 0; }

// CHECK-DAG: host code to you: other files may call 'exported'
__global__ void k1(P *p) { p[I].x = 0; }
void exported(P *p) { k1<<<1, 64>>>(p); }

// CHECK-DAG: host code to you: other code may use the global variable 'everyone'
P *everyone;
__global__ void k2(P *p) { p[I].x = 0; }
void usesGlobal() { k2<<<1, 64>>>(everyone); }

// CHECK-DAG: host code to you: the buffer comes from '(P *)raw'
__global__ void k3(P *p) { p[I].x = 0; }
void fromCast(char *raw) { k3<<<1, 64>>>((P *)raw); }

// CHECK-DAG: host code to you: {{.*}} is handed to 'cudaMallocManaged'
__global__ void k4(P *p) { p[I].x = 0; }
void managed() { P *p; cudaMallocManaged(&p, 1280); k4<<<1, 64>>>(p); }

// CHECK-DAG: host code to you: 'sizeof(float)' is not known to be a whole number of elements
__global__ void k5(P *p) { p[I].x = 0; }
void partial(float *first) {
  P *p;
  cudaMalloc(&p, 1280);
  k5<<<1, 64>>>(p);
  cudaMemcpy(first, p, sizeof(float), cudaMemcpyDeviceToHost);
}

// CHECK-DAG: host code to you: host code uses 'p[1].y'
__global__ void k6(P *p) { p[I].x = 0; }
void field(float *y) {
  P *p;
  cudaMalloc(&p, 1280);
  k6<<<1, 64>>>(p);
  cudaMemcpy(y, &p[1].y, sizeof(float), cudaMemcpyDeviceToHost);
}

// CHECK-DAG: soa{{.*}}'cudaFuncAttributes' belongs to a library
__global__ void ofLibrary(cudaFuncAttributes *p) { p[I].numRegs = 0; }
