/*!
# Four pixels in a row hold 1, 2, 4 and 8. They are read at 1.75, -0.75 and 5.25 pixels, and the results doubled.
[config]
name: Addressing modes and filters
need_image_support: true
# So that no -cl-std is added.
clc_version_max: 10
kernel_name: sample
global_size: 3 1 1

[test]
name: clamp_to_edge, nearest
arg_in: 0 image float4 1 1 1 1 2 2 2 2 4 4 4 4 8 8 8 8 image_type 2d image_width 4 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 sampler normalized_coords 1 addressing_mode clamp_to_edge filter_mode nearest
arg_out: 2 buffer int[3] 4 2 16

[test]
name: clamp, nearest
arg_in: 0 image float4 1 1 1 1 2 2 2 2 4 4 4 4 8 8 8 8 image_type 2d image_width 4 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 sampler normalized_coords 1 addressing_mode clamp filter_mode nearest
arg_out: 2 buffer int[3] 4 0 0

[test]
name: clamp_to_edge, linear
arg_in: 0 image float4 1 1 1 1 2 2 2 2 4 4 4 4 8 8 8 8 image_type 2d image_width 4 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 sampler normalized_coords 1 addressing_mode clamp_to_edge filter_mode linear
arg_out: 2 buffer int[3] 5 2 16

[test]
name: none, linear
global_size: 1 1 1
arg_in: 0 image float4 repeat 1 1 1 1 2 2 2 2 4 4 4 4 8 8 8 8 image_type 2d image_width 4 image_height 2 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 sampler normalized_coords 1 addressing_mode none filter_mode linear
arg_out: 2 buffer int[1] 5

[test]
name: Samplers that the source declares
kernel_name: sample_declared
arg_in: 0 image float4 1 1 1 1 2 2 2 2 4 4 4 4 8 8 8 8 image_type 2d image_width 4 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_out: 1 buffer int4[3] 4 5 4 4 2 0 16 2 16 0 4 8
!*/

constant float places[3] = {1.75f, -0.75f, 5.25f};

kernel void sample(read_only image2d_t image, sampler_t sampler, global int* out) {
  const size_t i = get_global_id(0);
  out[i] = convert_int_rte(2 * read_imagef(image, sampler, (float2)(places[i] / 4, 0.5f)).x);
}

constant sampler_t edge = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
constant sampler_t tiles = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
constant sampler_t mirrors = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;

kernel void sample_declared(read_only image2d_t image, global int4* out) {
  const float2 place = (float2)(places[get_global_id(0)] / 4, 0.5f);
  out[get_global_id(0)] =
      convert_int4_rte(2 * (float4)(read_imagef(image, edge, place).x, read_imagef(image, border, place).x,
                                    read_imagef(image, tiles, place).x, read_imagef(image, mirrors, place).x));
}
