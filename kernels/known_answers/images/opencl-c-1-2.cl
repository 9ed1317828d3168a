/*!
[config]
name: Images work when OpenCL C 1.2 is asked for by name
need_image_support: true
clc_version_min: 12
clc_version_max: 12

[test]
kernel_name: second_pixel
arg_in: 0 image float4 1 2 3 4 5 6 7 8 image_type 2d image_width 2 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_out: 1 buffer float4[1] 5 6 7 8
!*/

kernel void second_pixel(read_only image2d_t image, global float4* pixel) {
  *pixel = read_imagef(image, (int2)(1, 0));
}
