// xray.wgsl's X-ray and its gradients, by hand. The volume is a cube, with zeros around it.

#define PARAMETERS                                                                                     \
    const float* __restrict__ volume, const float* __restrict__ ends, float* __restrict__ picture,     \
        const float* __restrict__ seeds, float* __restrict__ of_ends, unsigned long long* sums, int side, int steps
#define ARGUMENTS volume, ends, picture, seeds, of_ends, sums, side, steps

template <int GRADIENTS>
__device__ void march(PARAMETERS) {
    int ray = (blockIdx.y * blockDim.y + threadIdx.y) * gridDim.x * blockDim.x + blockIdx.x * blockDim.x + threadIdx.x;
    float half = 0.5f * (side - 1), seed = GRADIENTS ? seeds[ray] : 0, sum = 0;
    float start[3], reach[3], of_start[3] = {}, of_reach[3] = {};
    for (int axis = 0; axis < 3; axis++) {
        start[axis] = (ends[6 * ray + axis] + 1) * half;
        reach[axis] = (ends[6 * ray + 3 + axis] + 1) * half - start[axis];
    }
    for (int step = 0; step < steps; step++) {
        float along = (step + 0.5f) / steps, share[3], slope[3] = {};
        int first[3];
        for (int axis = 0; axis < 3; axis++) {
            float at = start[axis] + along * reach[axis];
            first[axis] = floorf(at);
            share[axis] = at - floorf(at);
        }
#pragma unroll
        for (int tap = 0; tap < 8; tap++) {
            int dx = tap & 1, dy = tap >> 1 & 1, dz = tap >> 2;
            unsigned x = first[0] + dx, y = first[1] + dy, z = first[2] + dz, index = (z * side + y) * side + x;
            bool is_inside = x < side && y < side && z < side;
            float value = is_inside ? volume[index] : 0;
            float wx = dx ? share[0] : 1 - share[0], wy = dy ? share[1] : 1 - share[1], wz = dz ? share[2] : 1 - share[2];
            sum += value * wx * wy * wz;
            slope[0] += (dx ? value : -value) * wy * wz;
            slope[1] += (dy ? value : -value) * wx * wz;
            slope[2] += (dz ? value : -value) * wx * wy;
            if (GRADIENTS > 1 && is_inside) {
                atomicAdd(sums + index, (unsigned long long)llrintf(0x1p32f * seed * wx * wy * wz));
            }
        }
        for (int axis = 0; axis < 3; axis++) {
            of_start[axis] += slope[axis];
            of_reach[axis] += along * slope[axis];
        }
    }
    if (!GRADIENTS) {
        picture[ray] = sum;
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        of_ends[6 * ray + axis] = seed * half * (of_start[axis] - of_reach[axis]);
        of_ends[6 * ray + 3 + axis] = seed * half * of_reach[axis];
    }
}

extern "C" __global__ void picture(PARAMETERS) { march<0>(ARGUMENTS); }
extern "C" __global__ void of_rays(PARAMETERS) { march<1>(ARGUMENTS); }
extern "C" __global__ void of_both(PARAMETERS) { march<2>(ARGUMENTS); }
