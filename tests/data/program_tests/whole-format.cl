/*!
[config]
name: Every kind of argument   # and most keys
clc_version_min: 11
clc_version_max: 12
device_regex: .+
need_image_support: true
build_options: -D FACTOR=3
dimensions: 1
global_size: 4 0 0

[test]
name: values and buffers
kernel_name: scale
arg_in: 0 buffer float3[4] repeat 1 2 0x1p2
arg_out: 0 buffer float3[4] repeat 3.5 7 13 tolerance 1 ulp
arg_in: 1 float3 0.5 1 1

[test]
name: offsets and local memory
kernel_name: reverse
dimensions: 2
global_size: 8 2 0
local_size: 8 1 0
global_offset: 10 20 0
arg_in: 1 buffer int[8] NULL
arg_in: 2 buffer int[64] NULL
arg_in: 3 buffer int[16] random
arg_out: 0 buffer int[16] 37 36 35 34 33 32 31 30 \
                          38 37 36 35 34 33 32 31

[test]
name: images and a sampler
kernel_name: shift
arg_in: 0 image uchar4 0 51 102 255  255 0 0 0 \
  image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type UNORM_INT8
arg_in: 1 sampler normalized_coords false addressing_mode clamp_to_edge filter_mode nearest
arg_out: 2 image float4 0 0.2 0.4 1  1 0 0 0  1 0 0 0  1 0 0 0 \
  image_type 2d image_width 4 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT \
  tolerance 0.001

[test]
name: an expected failure
kernel_name: scale
expect_test_fail: true
arg_in: 0 buffer float3[4] repeat 1
arg_out: 0 buffer float3[4] repeat nan
arg_in: 1 float3 0 0 0
!*/

kernel void scale(global float3* values, float3 offset) {
  values[get_global_id(0)] = values[get_global_id(0)] * FACTOR + offset;
}

kernel void reverse(global int* out, local int* shared, global int* absent, global const int* noise) {
  size_t x = get_local_id(0), i = get_group_id(1) * 8 + x;
  shared[x] = get_global_id(0) + get_global_id(1) + (absent ? noise[i] : 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = shared[7 - x];
}

kernel void shift(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), 0);
  write_imagef(out, at, read_imagef(in, sampler, at));
}
