/*!
[config]
name: Pixels of floats and of signed and unsigned integers are read
need_image_support: true

[test]
kernel_name: pixels
arg_in: 0 image float4 0.5 -1.5 2.5 300.0 image_type 2d image_width 1 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 image int4 -1 2 -3 100000 image_type 2d image_width 1 image_height 1 \
    image_channel_order RGBA image_channel_data_type SIGNED_INT32
arg_in: 2 image uint4 5 6 7 4000000000 image_type 2d image_width 1 image_height 1 \
    image_channel_order RGBA image_channel_data_type UNSIGNED_INT32
arg_out: 3 buffer float4[1] 0.5 -1.5 2.5 300.0
arg_out: 4 buffer int4[1] -1 2 -3 100000
arg_out: 5 buffer uint4[1] 5 6 7 4000000000
!*/

constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void pixels(read_only image2d_t f, read_only image2d_t i, read_only image2d_t u, global float4* floats,
                   global int4* ints, global uint4* uints) {
  *floats = read_imagef(f, exact, (int2)(0));
  *ints = read_imagei(i, exact, (int2)(0));
  *uints = read_imageui(u, exact, (int2)(0));
}
