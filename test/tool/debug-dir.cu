// RUN: rm -rf %t
// RUN: %lint %s > %t.plain
// RUN: %lint --debug-dir=%t %s > %t.debug
// RUN: diff %t.plain %t.debug
// RUN: cat %t/debug-dir.cu-*.trace.txt | FileCheck %s
// RUN: cat %t/debug-dir.cu-*.time.json | FileCheck %s --check-prefix=TIME
// RUN: %exits 2 %lint --debug-dir=%s/below %s 2>&1 | FileCheck %s --check-prefix=BAD

// CHECK: kernel fill
// CHECK: %[[I:[0-9]+]] = recurrence {{.+}}, then %
// CHECK: line [[@LINE+3]]: store 4 bytes at %{{[0-9]+}} if
__global__ void fill(float *out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = 0;
}

// TIME-DAG: "name":"TraceKernel","args":{"detail":"fill"}
// TIME-DAG: "name":"Check","args":{"detail":"cuda-access-strided"}

// BAD: cannot create '{{.*}}/below': Not a directory
