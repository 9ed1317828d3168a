// For each shape of image: reads every pixel, without a sampler, into a row of `pixels`, writes it to the opposite
// place of a second image, and reports the size that it is told. A place is x, y and a slice or a layer.
#if HAT_3D_WRITES
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#endif

#define TURN(row, from, to, width, height, depth, COORDINATES, writes)               \
  {                                                                                  \
    const int4 size = sizes[row];                                                    \
    const int4 at = (int4)(i % size.x, i / size.x % size.y, i / size.x / size.y, 0); \
    if (i == 0) told[row] = (int4)(width, height, depth, 1);                         \
    if (at.z < size.z) {                                                             \
      const float4 pixel = read_imagef(from, at.COORDINATES);                        \
      pixels[row * get_global_size(0) + i] = pixel;                                  \
      writes(to, (size - 1 - at).COORDINATES, pixel);                                \
    }                                                                                \
  }
#define SKIP(image, place, pixel)

__kernel void turn(__global float4* pixels, __global int4* told, __global const int4* sizes,
                   __read_only image1d_t line, __write_only image1d_t line_out,
                   __read_only image1d_buffer_t run, __write_only image1d_buffer_t run_out,
                   __read_only image1d_array_t lines, __write_only image1d_array_t lines_out,
                   __read_only image2d_t flat, __write_only image2d_t flat_out,
                   __read_only image2d_array_t layers, __write_only image2d_array_t layers_out,
                   __read_only image3d_t deep
#if HAT_3D_WRITES
                   , __write_only image3d_t deep_out
#endif
) {
  const int i = get_global_id(0);
  TURN(0, line, line_out, get_image_width(line), 1, 1, x, write_imagef)
  TURN(1, run, run_out, size.x, 1, 1, x, write_imagef)
  TURN(2, lines, lines_out, get_image_width(lines), 1, get_image_array_size(lines), xz, write_imagef)
  TURN(3, flat, flat_out, get_image_dim(flat).x, get_image_dim(flat).y, 1, xy, write_imagef)
  TURN(4, layers, layers_out, get_image_width(layers), get_image_height(layers), get_image_array_size(layers),
       xyzw, write_imagef)
#if HAT_3D_WRITES
  TURN(5, deep, deep_out, get_image_dim(deep).x, get_image_dim(deep).y, get_image_dim(deep).z, xyzw, write_imagef)
#else
  TURN(5, deep, none, get_image_dim(deep).x, get_image_dim(deep).y, get_image_dim(deep).z, xyzw, SKIP)
#endif
}
