// Records how NVIDIA's texture unit samples cube maps, layers and mip levels, and how it gathers.
// The conformance suite holds its float64 reference against the result.
//
//     nvcc -arch=native -std=c++17 -o record tools/record_texture_unit.cu
//     ./record > crates/trilerp-conformance/recordings/nvidia-levels-and-cubes.jsonl
//
// Each line is one r32float texture, one sampler, and the points with the values that came back.
// A mip level whose texels are all alike lists only one.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include <cuda_runtime.h>

#define CHECK(call)                                                            \
    if (cudaError_t error = (call)) {                                          \
        std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(error));    \
        std::exit(1);                                                          \
    }

enum Dimension { D1, D2, D3, D2Array, Cube, CubeArray };
enum Operation { Level, Gradient, Gather };

// Random texels in one level or in all; or levels that hold their own number, so that a sample shows the LOD.
enum Texels { OneLevel, AllLevels, LevelNumbers };

// Gradients along two axes of the texture; one in any direction and the other zero; or in any two directions.
enum Gradients { Aligned, Single, Oblique };

struct Case {
    const char* name;
    Dimension dimension;
    int size[3];
    Operation operation;
    Texels texels;
    cudaTextureAddressMode address = cudaAddressModeClamp;
    cudaTextureFilterMode filter = cudaFilterModeLinear;
    cudaTextureFilterMode mip_filter = cudaFilterModeLinear;
    Gradients gradients = Aligned;
};

struct Point {
    float at[3], ddx[3], ddy[3], lod;
    int layer;
};

constexpr int POINTS = 64;

__device__ float sample_level(cudaTextureObject_t texture, Dimension dimension, Point p) {
    float x = p.at[0], y = p.at[1], z = p.at[2];
    switch (dimension) {
    case D1: return tex1DLod<float>(texture, x, p.lod);
    case D2: return tex2DLod<float>(texture, x, y, p.lod);
    case D3: return tex3DLod<float>(texture, x, y, z, p.lod);
    case D2Array: return tex2DLayeredLod<float>(texture, x, y, p.layer, p.lod);
    case Cube: return texCubemapLod<float>(texture, x, y, z, p.lod);
    default: return texCubemapLayeredLod<float>(texture, x, y, z, p.layer, p.lod);
    }
}

__device__ float sample_gradient(cudaTextureObject_t texture, Dimension dimension, Point p) {
    float x = p.at[0], y = p.at[1], z = p.at[2];
    float4 ddx = {p.ddx[0], p.ddx[1], p.ddx[2], 0}, ddy = {p.ddy[0], p.ddy[1], p.ddy[2], 0};
    switch (dimension) {
    case D2: return tex2DGrad<float>(texture, x, y, {ddx.x, ddx.y}, {ddy.x, ddy.y});
    case D3: return tex3DGrad<float>(texture, x, y, z, ddx, ddy);
    default: return texCubemapGrad<float>(texture, x, y, z, ddx, ddy);
    }
}

__device__ float4 gather(cudaTextureObject_t texture, Dimension dimension, Point p) {
    if (dimension == D2) {
        return tex2Dgather<float4>(texture, p.at[0], p.at[1], 0);
    }
    // CUDA C++ has no function that gathers from a cube map.
    float4 v;
    asm("tld4.r.cube.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];"
        : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w)
        : "l"(texture), "f"(p.at[0]), "f"(p.at[1]), "f"(p.at[2]));
    return v;
}

__global__ void record(cudaTextureObject_t texture, Case c, const Point* points, float4* values) {
    Point p = points[threadIdx.x];
    switch (c.operation) {
    case Level: values[threadIdx.x] = {sample_level(texture, c.dimension, p), 0, 0, 1}; break;
    case Gradient: values[threadIdx.x] = {sample_gradient(texture, c.dimension, p), 0, 0, 1}; break;
    case Gather: values[threadIdx.x] = gather(texture, c.dimension, p); break;
    }
}

std::mt19937 generator(1);

double uniform(double low, double high) { return low + (high - low) * generator() / 4294967296.0; }

// Few digits keep the recording small, and print exactly.
float rounded(double value) { return std::round(value * 10000) / 10000; }

bool is_cube(const Case& c) { return c.dimension == Cube || c.dimension == CubeArray; }

int stored_axes(const Case& c) { return c.dimension == D1 ? 1 : c.dimension == D2 ? 2 : 3; }

int level_count(const Case& c) {
    int longest = std::max({c.size[0], c.size[1], c.dimension == D3 ? c.size[2] : 1});
    return c.texels == OneLevel ? 1 : std::ilogb(longest) + 1;
}

cudaExtent level_extent(const Case& c, int level) {
    auto halved = [&](int axis) { return std::max(c.size[axis] >> level, 1); };
    return make_cudaExtent(halved(0), halved(1), c.dimension == D3 ? halved(2) : c.size[2]);
}

Point draw_point(const Case& c, int index) {
    Point p = {};
    int axes = c.dimension == D2Array ? 2 : stored_axes(c);
    for (int axis = 0; axis < axes; axis++) {
        // Half of a cube's directions lie near its edges and corners.
        double near_edge = std::copysign(uniform(0.8, 1), uniform(-1, 1));
        bool seeks_edge = c.operation != Gradient && index % 2 && uniform(0, 1) < 0.8;
        double direction = seeks_edge ? near_edge : uniform(-1, 1);
        p.at[axis] = rounded(is_cube(c) ? direction : uniform(-0.4, 1.4));
    }
    int layers = c.dimension == D2Array ? c.size[2] : c.dimension == CubeArray ? c.size[2] / 6 : 0;
    p.layer = layers ? generator() % (layers + 1) : 0;
    if (c.operation == Level && c.texels != OneLevel) {
        p.lod = rounded(uniform(-0.5, level_count(c) - 0.5));
    }
    if (c.operation == Gradient) {
        // On a cube the hardware takes a finite difference, which is a derivative only for short steps.
        double texels = std::exp2(is_cube(c) ? uniform(1, 3) : uniform(0, level_count(c) - 1));
        for (int axis = 0; axis < axes; axis++) {
            double reach = texels / c.size[is_cube(c) ? 0 : axis];
            bool has_ddx = c.gradients != Aligned || axis == index % axes;
            bool has_ddy = c.gradients == Aligned ? axis == (index + 1) % axes : c.gradients == Oblique;
            p.ddx[axis] = has_ddx ? rounded(uniform(-reach, reach)) : 0;
            p.ddy[axis] = has_ddy ? rounded(uniform(-reach, reach)) : 0;
        }
    }
    return p;
}

void print_list(const float* numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        std::printf("%c%.6g", i ? ',' : '[', numbers[i]);
    }
    std::printf("]");
}

cudaMipmappedArray_t make_and_print_levels(const Case& c) {
    unsigned flags = is_cube(c) ? cudaArrayCubemap : 0;
    flags |= c.dimension == D2Array || c.dimension == CubeArray ? cudaArrayLayered : 0;
    flags |= c.dimension == D2 && c.operation == Gather ? cudaArrayTextureGather : 0;
    int axes = stored_axes(c);
    cudaExtent extent = make_cudaExtent(c.size[0], axes > 1 ? c.size[1] : 0, axes > 2 ? c.size[2] : 0);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMipmappedArray_t array;
    CHECK(cudaMallocMipmappedArray(&array, &format, extent, level_count(c), flags));

    std::printf("\"levels\":");
    for (int level = 0; level < level_count(c); level++) {
        cudaMemcpy3DParms copy = {};
        copy.extent = level_extent(c, level);
        auto [width, height, depth] = copy.extent;
        std::vector<float> texels(width * height * depth);
        for (float& texel : texels) {
            texel = c.texels == LevelNumbers ? level : generator() % 1000;
        }
        CHECK(cudaGetMipmappedArrayLevel(&copy.dstArray, array, level));
        copy.srcPtr = make_cudaPitchedPtr(texels.data(), width * sizeof(float), width, height);
        copy.kind = cudaMemcpyHostToDevice;
        CHECK(cudaMemcpy3D(&copy));
        std::printf(level ? "," : "[");
        print_list(texels.data(), c.texels == LevelNumbers ? 1 : texels.size());
    }
    std::printf("]");
    return array;
}

cudaTextureObject_t make_texture(const Case& c, cudaMipmappedArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeMipmappedArray;
    resource.res.mipmap.mipmap = array;
    cudaTextureDesc sampler = {};
    std::fill_n(sampler.addressMode, 3, c.address);
    sampler.filterMode = c.filter;
    sampler.mipmapFilterMode = c.mip_filter;
    sampler.normalizedCoords = 1;
    sampler.maxAnisotropy = 1;
    sampler.maxMipmapLevelClamp = level_count(c) - 1;
    sampler.disableTrilinearOptimization = 1;
    sampler.seamlessCubemap = is_cube(c);
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
    return texture;
}

void print_settings(const Case& c) {
    const char* dimensions[] = {"1d", "2d", "3d", "2d_array", "cube", "cube_array"};
    const char* operations[] = {"level", "gradient", "gather"};
    const char* modes[] = {"repeat", "clamp", "mirror-repeat", "border"};
    const char* filters[] = {"nearest", "linear"};
    std::printf("\"name\":\"%s\",\"dimension\":\"%s\",", c.name, dimensions[c.dimension]);
    std::printf("\"size\":[%d,%d,%d],", c.size[0], c.size[1], c.size[2]);
    std::printf("\"operation\":\"%s\",", operations[c.operation]);
    std::printf("\"sampler\":\"%s,%s,mip-%s\",", filters[c.filter], modes[c.address], filters[c.mip_filter]);
}

void print_sample(const Point& p, float4 value) {
    std::printf("{\"at\":");
    print_list(p.at, 3);
    std::printf(",\"ddx\":");
    print_list(p.ddx, 3);
    std::printf(",\"ddy\":");
    print_list(p.ddy, 3);
    std::printf(",\"lod\":%.6g,\"layer\":%d,\"value\":", p.lod, p.layer);
    print_list(&value.x, 4);
    std::printf("}");
}

void run(const Case& c, Point* device_points, float4* device_values) {
    std::printf("{");
    print_settings(c);
    cudaMipmappedArray_t array = make_and_print_levels(c);
    cudaTextureObject_t texture = make_texture(c, array);
    Point points[POINTS];
    float4 values[POINTS];
    for (int i = 0; i < POINTS; i++) {
        points[i] = draw_point(c, i);
    }
    CHECK(cudaMemcpy(device_points, points, sizeof points, cudaMemcpyHostToDevice));
    record<<<1, POINTS>>>(texture, c, device_points, device_values);
    CHECK(cudaMemcpy(values, device_values, sizeof values, cudaMemcpyDeviceToHost));
    std::printf(",\"samples\":");
    for (int i = 0; i < POINTS; i++) {
        std::printf(i ? "," : "[");
        print_sample(points[i], values[i]);
    }
    std::printf("]}\n");
    CHECK(cudaDestroyTextureObject(texture));
    CHECK(cudaFreeMipmappedArray(array));
}

int main() {
    const auto clamp = cudaAddressModeClamp, repeat = cudaAddressModeWrap;
    const auto mirror = cudaAddressModeMirror, border = cudaAddressModeBorder;
    const auto nearest = cudaFilterModePoint, linear = cudaFilterModeLinear;
    const Case cases[] = {
        {"cube, nearest", Cube, {5, 5, 6}, Level, OneLevel, clamp, nearest},
        {"cube, odd side", Cube, {3, 3, 6}, Level, OneLevel},
        {"cube, even side", Cube, {4, 4, 6}, Level, OneLevel},
        {"cube, one texel", Cube, {1, 1, 6}, Level, OneLevel},
        {"cube array", CubeArray, {4, 4, 12}, Level, OneLevel},
        {"cube levels", Cube, {8, 8, 6}, Level, AllLevels},
        {"2d array", D2Array, {7, 5, 3}, Level, OneLevel, repeat},
        {"2d array levels", D2Array, {9, 6, 3}, Level, AllLevels, mirror},
        {"1d levels", D1, {21, 1, 1}, Level, AllLevels, repeat},
        {"2d levels", D2, {16, 8, 1}, Level, AllLevels},
        {"2d levels, odd sides", D2, {13, 7, 1}, Level, AllLevels, repeat},
        {"2d levels, border", D2, {11, 6, 1}, Level, AllLevels, border},
        {"2d levels, nearest level", D2, {13, 7, 1}, Level, AllLevels, mirror, linear, nearest},
        {"2d levels, nearest texel", D2, {13, 7, 1}, Level, AllLevels, clamp, nearest},
        {"3d levels", D3, {9, 6, 4}, Level, AllLevels, repeat},
        {"2d gradients", D2, {13, 7, 1}, Gradient, AllLevels, repeat},
        {"3d gradients", D3, {9, 6, 4}, Gradient, AllLevels},
        {"2d lod, aligned", D2, {32, 12, 1}, Gradient, LevelNumbers},
        {"3d lod, aligned", D3, {16, 6, 4}, Gradient, LevelNumbers},
        {"2d lod, single", D2, {32, 12, 1}, Gradient, LevelNumbers, clamp, linear, linear, Single},
        {"cube lod, single", Cube, {512, 512, 6}, Gradient, LevelNumbers, clamp, linear, linear, Single},
        {"2d lod, oblique", D2, {32, 12, 1}, Gradient, LevelNumbers, clamp, linear, linear, Oblique},
        {"3d lod, oblique", D3, {16, 6, 4}, Gradient, LevelNumbers, clamp, linear, linear, Oblique},
        {"cube lod, oblique", Cube, {512, 512, 6}, Gradient, LevelNumbers, clamp, linear, linear, Oblique},
        {"2d gather, repeat", D2, {7, 5, 1}, Gather, OneLevel, repeat},
        {"2d gather, border", D2, {7, 5, 1}, Gather, OneLevel, border},
        {"cube gather", Cube, {4, 4, 6}, Gather, OneLevel},
    };
    Point* points;
    float4* values;
    CHECK(cudaMalloc(&points, POINTS * sizeof(Point)));
    CHECK(cudaMalloc(&values, POINTS * sizeof(float4)));
    for (const Case& c : cases) {
        run(c, points, values);
    }
}
