
int main() {
  float *a, *b, *c;
  unsigned char *in, *out;
  for (float **buffer : {&a, &b, &c}) cudaMalloc(buffer, Side * Side * sizeof(float));
  for (unsigned char **buffer : {&in, &out}) cudaMalloc(buffer, Side * Side * 4);
  launchAll(a, b, c, in, out);
  return cudaDeviceSynchronize() || cudaGetLastError();
}
