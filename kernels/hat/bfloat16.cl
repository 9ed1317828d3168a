// HAT computes bfloat16 in software, so it needs no extension.
#define BFLOAT16 ushort
typedef struct BF16_s { BFLOAT16 value; } BF16_t;
typedef struct BF16Array_s { int length; BF16_t array[1]; } BF16Array_t;
typedef union FloatBits_u { float number; uint bits; } FloatBits_t;

HAT_FUNC float bfloat16Tofloat(BFLOAT16 narrow) {
  FloatBits_t wide;
  wide.bits = (uint)narrow << 16;
  return wide.number;
}

HAT_FUNC BFLOAT16 floatTobfloat16(float number) {
  FloatBits_t wide;
  wide.number = number;
  return (BFLOAT16)((wide.bits + 0x7fff + ((wide.bits >> 16) & 1)) >> 16);
}

#define BF16_OF(number) ((BF16_t){floatTobfloat16(number)})

HAT_KERNEL void scale(HAT_GLOBAL_MEM F32Array_t* factors, HAT_GLOBAL_MEM BF16Array_t* numbers) {
  BF16_t factor = BF16_OF(factors->array[(long)HAT_GIX]);
  HAT_GLOBAL_MEM BF16_t* element = &numbers->array[(long)HAT_GIX];
  BF16_t product = BF16_OF(bfloat16Tofloat(factor.value) * bfloat16Tofloat(element->value));
  element->value = product.value;
}
