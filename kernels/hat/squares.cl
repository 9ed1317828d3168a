HAT_FUNC int square(int value) {
  return value * value;
}

HAT_KERNEL void squares(HAT_GLOBAL_MEM S32Array_t* numbers) {
  if (HAT_GIX < numbers->length) {
    int value = numbers->array[(long)HAT_GIX];
    numbers->array[(long)HAT_GIX] = square(value);
  }
}
