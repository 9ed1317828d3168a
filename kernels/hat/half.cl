HAT_KERNEL void halves(HAT_GLOBAL_MEM F16Array_t* a, HAT_GLOBAL_MEM F16Array_t* b, HAT_GLOBAL_MEM F16Array_t* results,
                       HAT_GLOBAL_MEM F32Array_t* widened, float offset) {
  HAT_GLOBAL_MEM F16Impl_t* left = &a->array[(long)HAT_GIX];
  HAT_GLOBAL_MEM F16Impl_t* right = &b->array[(long)HAT_GIX];
  F16_t x = F16_OF(left->value);
  F16_t y = F16_OF(right->value);
  F16_t larger = MAX_HAT(x, y);
  F16_t smaller = MIN_HAT(x, y);
  F16_t shift = F16_OF(offset);
  F16_t result = F16_OF(x.value * y.value + (larger.value - smaller.value));
  (&results->array[(long)HAT_GIX])->value = result.value;
  widened->array[(long)HAT_GIX] = (float)(result.value + shift.value);
}
