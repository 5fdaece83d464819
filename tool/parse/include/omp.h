// nvcc has GCC's OpenMP header, while Clang's is a package of its own. This one
// is found last, and declares what host code commonly calls.

#ifndef CUDALINT_OMP_H
#define CUDALINT_OMP_H

#ifdef __cplusplus
extern "C" {
#endif
typedef struct {
  int opaque;
} omp_lock_t;

int omp_get_max_threads(void);
int omp_get_num_procs(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
int omp_in_parallel(void);
double omp_get_wtick(void);
double omp_get_wtime(void);
void omp_set_dynamic(int enabled);
void omp_set_nested(int enabled);
void omp_set_num_threads(int count);
void omp_init_lock(omp_lock_t *lock);
void omp_destroy_lock(omp_lock_t *lock);
void omp_set_lock(omp_lock_t *lock);
void omp_unset_lock(omp_lock_t *lock);
#ifdef __cplusplus
}
#endif

#endif
