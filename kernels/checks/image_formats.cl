// Reads each pixel into a buffer, and writes it to another image, mirrored left to right.
__constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define MIRROR(suffix, Pixel)                                                                         \
  __kernel void mirror_##suffix(__read_only image2d_t from, __write_only image2d_t to,               \
                                __global Pixel* pixels) {                                            \
    const int2 place = (int2)(get_global_id(0), get_global_id(1));                                   \
    const Pixel pixel = read_image##suffix(from, exact, place);                                      \
    pixels[place.x + get_global_size(0) * place.y] = pixel;                                          \
    write_image##suffix(to, (int2)(get_global_size(0) - 1 - place.x, place.y), pixel);               \
  }

MIRROR(f, float4)
MIRROR(i, int4)
MIRROR(ui, uint4)
