__kernel void width_of(__read_only image1d_buffer_t image, __global int* width) { *width = get_image_width(image); }
