// A spaced launch is seen, and is quoted as it was written.
// RUN: %exits 1 %lint --explain %s 2>&1 | FileCheck %s --implicit-check-not=recovered

__global__ void k(float *a) { a[threadIdx.x * 1024] = 0; }

// CHECK: :[[@LINE+2]]:{{.*}} note: {{.*}} 96x1x1
// CHECK-NEXT: k << <1, 96 >> > (a);
void run(float *a) { k << <1, 96 >> > (a); }
