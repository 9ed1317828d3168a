HAT_KERNEL void mandel(HAT_GLOBAL_MEM S32Array2D_t* picture, HAT_GLOBAL_MEM S32Array_t* palette, float pitch) {
  int pixel = HAT_GIX;
  float x = (float)(pixel % picture->width) * pitch - 2.25f;
  float y = (float)(pixel / picture->width) * pitch - 1.5f;
  float re = 0.0f;
  float im = 0.0f;
  int steps = 0;
  while (steps < palette->length - 1 && re * re + im * im < 4.0f) {
    float next = re * re - im * im + x;
    im = 2.0f * re * im + y;
    re = next;
    steps = steps + 1;
  }
  picture->array[(long)pixel] = palette->array[(long)steps];
}
