// Stands for libcuda.so.1. It runs nothing, and fails as a GPU does after an
// illegal address: late, and for good.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int launches;
static int is_named(const char *call) { return !strcmp(getenv("FAIL_AT"), call); }
static int pending(void) { return is_named("kernel") && launches >= 2 ? 700 : 0; }

int cuInit(unsigned flags) { return is_named("init") ? 100 : 0; }
int cuDriverGetVersion(int *version) { return *version = is_named("version") ? 10020 : 12000, 0; }
int cuDeviceGetCount(int *count) { return *count = 4, 0; }
int cuDeviceGet(int *device, int number) { return is_named("nothing") && printf("GPU %d\n", number) < 0; }
int cuDeviceGetAttribute(int *value, int which, int device) { return *value = 9, 0; }
int cuGetErrorName(int code, const char **name) { return *name = "CUDA_ERROR_MOCK", 0; }
int cuGetErrorString(int code, const char **text) {
  return *text = code == 700 ? "an illegal memory access" : "no device", 0;
}
int cuMemAlloc_v2(void **memory, size_t bytes) { return *memory = malloc(bytes), is_named("memory") ? 2 : 0; }
int cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) { return *memory = malloc(bytes), 0; }
int cuModuleLoadData(const char **module, const char *image) { return *module = strdup(image), 0; }
int cuModuleGetFunction(void **function, const char *module, const char *name) {
  if (is_named("nothing"))
    printf("function %s\n", name);
  return *function = &launches, strstr(module, ".entry") && !strstr(module, name) ? 500 : 0;
}
int cuLaunchKernel(void) { return ++launches, 0; }
int cuStreamSynchronize(void) { return pending(); }
int cuStreamQuery(void) { return pending(); }

#define SUCCEEDS(name) int name(void) { return 0; }
SUCCEEDS(cuDevicePrimaryCtxRetain) SUCCEEDS(cuCtxSetCurrent)
SUCCEEDS(cuMemFree_v2) SUCCEEDS(cuMemcpyHtoDAsync_v2) SUCCEEDS(cuMemcpyDtoHAsync_v2)
SUCCEEDS(cuMemcpyDtoDAsync_v2) SUCCEEDS(cuMemsetD8Async)
SUCCEEDS(cuStreamCreate) SUCCEEDS(cuStreamWaitEvent) SUCCEEDS(cuEventCreate)
SUCCEEDS(cuEventRecord) SUCCEEDS(cuEventSynchronize) SUCCEEDS(cuEventElapsedTime)
SUCCEEDS(cuFuncGetAttribute)

#define FAILS(name) int name(void) { return 999; }
FAILS(cuLinkCreate_v2) FAILS(cuLinkAddData_v2) FAILS(cuLinkComplete) FAILS(cuLinkDestroy)
FAILS(cuGraphCreate) FAILS(cuGraphAddKernelNode) FAILS(cuGraphInstantiateWithFlags)
FAILS(cuGraphExecKernelNodeSetParams) FAILS(cuGraphLaunch) FAILS(cuGraphExecDestroy)
FAILS(cuGraphDestroy)
