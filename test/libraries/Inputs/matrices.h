// Declarations in the manner of cuBLAS and NPP.
int cublasSgemv(void *, int, int m, int n, const float *alpha, const float *A,
                int lda);
int nppiSet_32f_C1R(float value, float *pDst, int nDstStep);
