// Reads each pixel into a buffer, and writes it to another image, mirrored left to right. A nudge for each
// row makes the write round or saturate. `format` gets the places of the image's order and type in these lists.
__constant int orders[] = {CLK_RGBA, CLK_BGRA, CLK_RG, CLK_R};
__constant int types[] = {CLK_UNORM_INT8,    CLK_UNORM_INT16,    CLK_SNORM_INT8,     CLK_SNORM_INT16,
                          CLK_HALF_FLOAT,    CLK_FLOAT,          CLK_SIGNED_INT8,    CLK_SIGNED_INT16,
                          CLK_SIGNED_INT32,  CLK_UNSIGNED_INT8,  CLK_UNSIGNED_INT16, CLK_UNSIGNED_INT32};
__constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int place_in(__constant int* list, int count, int value) {
  while (--count >= 0 && list[count] != value) {}
  return count;
}

#define MIRROR(suffix, Pixel)                                                                              \
  __kernel void mirror_##suffix(__read_only image2d_t from, __write_only image2d_t to, __global Pixel* pixels, \
                                __global int* format, __global const Pixel* nudges) {                     \
    const int2 place = (int2)(get_global_id(0), get_global_id(1));                                        \
    const Pixel pixel = read_image##suffix(from, exact, place);                                           \
    pixels[place.x + get_global_size(0) * place.y] = pixel;                                               \
    write_image##suffix(to, (int2)(get_global_size(0) - 1 - place.x, place.y), pixel + nudges[place.y]);  \
    if (place.x + place.y > 0) return;                                                                    \
    format[0] = place_in(orders, 4, get_image_channel_order(from));                                       \
    format[1] = place_in(types, 12, get_image_channel_data_type(from));                                   \
  }

MIRROR(f, float4)
MIRROR(i, int4)
MIRROR(ui, uint4)
