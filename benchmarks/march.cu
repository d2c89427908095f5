// The ray march as one would write it in CUDA. Coordinates count texels.
extern "C" __global__ void march(cudaTextureObject_t volume, float* __restrict__ out,
                                 float3 origin, float3 step_x, float3 step_y, float3 step_z) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    float u = origin.x + step_x.x * x + step_y.x * y;
    float v = origin.y + step_x.y * x + step_y.y * y;
    float w = origin.z + step_x.z * x + step_y.z * y;
    float sum = 0;
    for (int i = 0; i < STEPS; i++) {
        sum += tex3D<float>(volume, u + step_z.x * i, v + step_z.y * i, w + step_z.z * i);
    }
    out[y * gridDim.x * blockDim.x + x] = sum / STEPS;
}
