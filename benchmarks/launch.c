// Times cuLaunchKernel from C, since a call from Python costs more than the launch.
#include <time.h>

typedef int (*LaunchKernel)(void* kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                            unsigned block_y, unsigned block_z, unsigned shared_bytes, void* stream,
                            void** arguments, void** extra);

// The milliseconds that the host spends on each of `count` launches. It does not wait for them.
double time_launches(LaunchKernel launch, void* kernel, void* stream, void* counts, unsigned threads,
                     int count) {
    unsigned step = 1;
    void* arguments[] = {&counts, &step};
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < count; i++) {
        launch(kernel, 1, 1, 1, threads, 1, 1, 0, stream, arguments, 0);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) / 1e6) / count;
}
