/*!
# Four pixels in a row hold 1, 2, 4 and 8. They are read at 1.75, -0.75 and 5.25 pixels, and the results doubled.
# piglit's runner of 2022 cannot parse these two modes.
[config]
name: The repeating addressing modes
need_image_support: true
# So that no -cl-std is added.
clc_version_max: 10
kernel_name: sample
global_size: 3 1 1

[test]
name: repeat, nearest
arg_in: 0 image float4 1 1 1 1 2 2 2 2 4 4 4 4 8 8 8 8 image_type 2d image_width 4 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 sampler normalized_coords 1 addressing_mode repeat filter_mode nearest
arg_out: 2 buffer int[3] 4 16 4

[test]
name: mirrored_repeat, nearest
arg_in: 0 image float4 1 1 1 1 2 2 2 2 4 4 4 4 8 8 8 8 image_type 2d image_width 4 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 sampler normalized_coords 1 addressing_mode mirrored_repeat filter_mode nearest
arg_out: 2 buffer int[3] 4 2 8
!*/

constant float places[3] = {1.75f, -0.75f, 5.25f};

kernel void sample(read_only image2d_t image, sampler_t sampler, global int* out) {
  const size_t i = get_global_id(0);
  out[i] = convert_int_rte(2 * read_imagef(image, sampler, (float2)(places[i] / 4, 0.5f)).x);
}
